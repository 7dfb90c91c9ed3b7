-- From format 1 to format 2.

-- Plays that had a fault, and that the organiser had played again. They never count.
CREATE TABLE set_aside (play INTEGER PRIMARY KEY REFERENCES plays);

-- What the bots said with their moves, for the plays in which any did. See records.py.
CREATE TABLE notes (play INTEGER PRIMARY KEY REFERENCES plays, notes BLOB NOT NULL);

-- A ladder's unit of play: one table on some consecutive deals, whose games are consecutive too.
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY,
    leader INTEGER NOT NULL REFERENCES bots,  -- for whose sake it is played
    tbl INTEGER NOT NULL REFERENCES tables,
    mixed INTEGER NOT NULL,
    first_deal INTEGER NOT NULL,
    deals INTEGER NOT NULL,
    first_game INTEGER NOT NULL UNIQUE,
    games INTEGER NOT NULL,
    request INTEGER UNIQUE,                   -- if its leader asked for it; then it is not rated
    ended REAL,                               -- in seconds since 1970; NULL while it is in play
    abandoned INTEGER NOT NULL DEFAULT 0      -- whether it ended with games unplayed
);
CREATE INDEX open_blocks ON blocks (id) WHERE ended IS NULL;

-- How each bot did in a block that has ended, so that no page has to read the games.
CREATE TABLE block_results (
    bot INTEGER NOT NULL REFERENCES bots,
    block INTEGER NOT NULL REFERENCES blocks,
    rated_deals INTEGER NOT NULL,
    games INTEGER NOT NULL,
    score REAL NOT NULL,                      -- the mean of its seats
    faults INTEGER NOT NULL,
    PRIMARY KEY (bot, block)
) WITHOUT ROWID;

DROP INDEX IF EXISTS missing_games;
CREATE INDEX missing_games ON games (tbl, position) WHERE position IS NOT NULL AND play IS NULL;
