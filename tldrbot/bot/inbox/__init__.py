"""What people write to the bot."""
