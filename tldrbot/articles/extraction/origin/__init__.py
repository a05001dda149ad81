"""Who published an article, and when."""
