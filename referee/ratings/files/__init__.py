"""Reads files of results that were played anywhere, for `referee rate`."""
