"""How much each sentence, and each set of them, is worth."""
