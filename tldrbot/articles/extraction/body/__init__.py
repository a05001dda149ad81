"""The headline and the text of the story."""
