"""What the bot needs from a forum, and a client for each kind."""
