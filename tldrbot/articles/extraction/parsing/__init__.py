"""From bytes to a tree and its metadata."""
