"""Bots whose faults are known, for `analyse` and `tune` to find."""
