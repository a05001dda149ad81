"""What kind of article a text is, and what governs each of its paragraphs."""
