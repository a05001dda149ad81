"""The SQLite file: ledger, communities, corpus and migrations."""
