"""The stages of one post, from a listing to a comment and its deletion."""
