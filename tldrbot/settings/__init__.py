"""The operator's and the moderators' settings."""
