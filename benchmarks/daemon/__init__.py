"""The daemon under load and faults, against the stand-ins."""
