"""Reading results that were played anywhere, for `referee rate`."""
