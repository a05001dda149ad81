"""From a link to an article, or to a named refusal."""
