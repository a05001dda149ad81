"""Lemmy 0.19 and 1.0 as a `Forum`."""
