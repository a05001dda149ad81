"""A stand-in for Reddit's API, good enough for the real PRAW."""
