"""The rules that let a summary be read without its article."""
