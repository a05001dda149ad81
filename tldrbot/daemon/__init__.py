"""The running process: wiring, scheduling, signals and logs."""
