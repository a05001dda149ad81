"""A stand-in Lemmy instance, 0.19 or 1.0."""
