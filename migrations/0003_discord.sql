CREATE INDEX games_by_scope ON games (scope);

-- Where on Discord a game is posted. Until it has a row, that is its watcher's channel, with no thread yet.
CREATE TABLE venues (
    game TEXT PRIMARY KEY REFERENCES games (id),
    channel TEXT NOT NULL,
    -- Empty until one is opened.
    thread TEXT NOT NULL,
    -- Why posts are failing, or empty.
    fault TEXT NOT NULL
);
CREATE INDEX venues_by_thread ON venues (thread);

-- Orders that a player has chosen or typed, and not yet given.
CREATE TABLE drafts (
    game TEXT NOT NULL REFERENCES games (id),
    side TEXT NOT NULL,
    draft TEXT NOT NULL,
    PRIMARY KEY (game, side)
);
