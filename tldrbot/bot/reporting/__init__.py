"""What the bot tells its operator and the moderators about its work."""
