"""A language model picks the sentences, and the rules check its pick. It writes no word."""
