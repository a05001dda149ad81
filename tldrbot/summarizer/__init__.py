"""Choosing an article's best sentences and keywords."""
