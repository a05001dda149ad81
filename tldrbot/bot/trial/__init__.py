"""What the bot would have said in a community, worked out without posting or storing anything."""
