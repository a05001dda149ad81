"""The processes that work on strangers' text, and can be killed."""
