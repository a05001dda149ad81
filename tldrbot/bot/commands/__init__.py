"""What people tell the bot, by message or on the command line."""
