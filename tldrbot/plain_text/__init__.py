"""Text that has lines and no elements: pasted, typed, or taken from a PDF."""
