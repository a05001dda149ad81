"""Downloading a link safely and politely."""
