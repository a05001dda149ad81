"""From paragraphs to sentences and arrays of terms."""
