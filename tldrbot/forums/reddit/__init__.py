"""Reddit, through PRAW. No other package may import PRAW."""
