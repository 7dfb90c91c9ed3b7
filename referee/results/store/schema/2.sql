-- From format 1 to format 2.

-- Plays that had a fault, and that the organiser had played again. They never count.
CREATE TABLE set_aside (play INTEGER PRIMARY KEY REFERENCES plays);

-- What the bots said with their moves, for the plays in which any did. See records.py.
CREATE TABLE notes (play INTEGER PRIMARY KEY REFERENCES plays, notes BLOB NOT NULL);

DROP INDEX IF EXISTS missing_games;
CREATE INDEX missing_games ON games (tbl, position) WHERE position IS NOT NULL AND play IS NULL;
