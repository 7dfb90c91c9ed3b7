"""What was played: records, the SQLite store, exports and verification."""
