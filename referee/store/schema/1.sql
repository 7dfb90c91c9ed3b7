-- Format 1 of results.sqlite. `PRAGMA user_version` holds the format, and the files beside this
-- one lead to the later ones.

-- Values are JSON: game, players, rules and seed never change; the rest is from the latest run.
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE bots (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    program TEXT NOT NULL,            -- JSON: how it was last started
    entered INTEGER NOT NULL,         -- whether this version is in the current schedule
    withdrawn TEXT NOT NULL DEFAULT '',  -- the reason, if it is
    UNIQUE (name, version)
);

CREATE TABLE tables (id INTEGER PRIMARY KEY, names TEXT NOT NULL UNIQUE);

-- With the seed, `names` and `number` give the shuffles.
CREATE TABLE deals (
    id INTEGER PRIMARY KEY,
    names TEXT NOT NULL,
    number INTEGER NOT NULL,
    UNIQUE (names, number)
);

-- A game gets its row, and so its number, in schedule order and before it is played.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    deal INTEGER NOT NULL REFERENCES deals,
    tbl INTEGER NOT NULL REFERENCES tables,
    rotation INTEGER NOT NULL,
    lineup TEXT NOT NULL,             -- the id of the bot in each seat, with commas between
    position INTEGER,                 -- in the current schedule; NULL if outside it
    play INTEGER REFERENCES plays,    -- the play that counts; NULL until there is one
    UNIQUE (deal, tbl, rotation, lineup)
);
CREATE INDEX missing_games ON games (position) WHERE position IS NOT NULL AND play IS NULL;

-- Rows of the three tables below are only ever added. records.py describes their columns.
CREATE TABLE plays (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    stand_ins INTEGER NOT NULL,
    checksum BLOB NOT NULL,
    moves BLOB NOT NULL
);
CREATE INDEX plays_of_a_game ON plays (game, stand_ins);

CREATE TABLE seats (
    play INTEGER NOT NULL REFERENCES plays,
    seat INTEGER NOT NULL,
    bot INTEGER NOT NULL REFERENCES bots,
    score INTEGER NOT NULL,
    place INTEGER NOT NULL,
    forfeit INTEGER NOT NULL,
    turns INTEGER NOT NULL,
    microseconds INTEGER NOT NULL,
    longest INTEGER NOT NULL,
    PRIMARY KEY (play, seat)
) WITHOUT ROWID;

CREATE TABLE faults (
    id INTEGER PRIMARY KEY,
    play INTEGER NOT NULL REFERENCES plays,
    seat INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    kind TEXT NOT NULL,
    seconds REAL NOT NULL,
    message TEXT NOT NULL,
    output TEXT NOT NULL
);
CREATE INDEX faults_of_a_play ON faults (play);

-- A game is rated once every rotation of its deal is in.
CREATE VIEW rated_games AS
SELECT * FROM games
WHERE position IS NOT NULL AND play IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM games AS other
    WHERE other.deal = games.deal AND other.tbl = games.tbl
        AND other.position IS NOT NULL AND other.play IS NULL
);
