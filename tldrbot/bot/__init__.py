"""Decisions: which posts, when to reply, summons and retraction."""
