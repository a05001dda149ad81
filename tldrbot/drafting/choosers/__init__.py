"""The ways of choosing sentences: the built-in methods, and a language model."""
