"""Which communities have opted in, and their settings."""
