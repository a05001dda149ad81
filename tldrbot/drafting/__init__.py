"""From a link or a text to a draft comment, or to the reason why there is none."""
