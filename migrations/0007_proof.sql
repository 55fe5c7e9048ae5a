-- The key with which this database signs new games, or its answers as a witness. It has one row.
-- Each game keeps its own copy among its secrets.
CREATE TABLE signing_key (
    id BIGINT PRIMARY KEY,
    seed TEXT NOT NULL
);

-- When to ask the game's witness, or 0 if nothing waits for one.
ALTER TABLE games ADD COLUMN ask_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX games_by_asking ON games (ask_at);

-- As a witness: each sealed line of other hosts' games, with the value that it was given.
CREATE TABLE witnessed (
    host_key TEXT NOT NULL,
    commitment TEXT NOT NULL,
    ask BIGINT NOT NULL,
    line TEXT NOT NULL,
    value TEXT NOT NULL,
    -- The size of this game's lines, up to and with this one.
    bytes BIGINT NOT NULL,
    PRIMARY KEY (host_key, commitment, ask)
);

-- As a witness: other lines that came with an ask that was used.
CREATE TABLE refused_asks (
    host_key TEXT NOT NULL,
    commitment TEXT NOT NULL,
    seal TEXT NOT NULL,
    ask BIGINT NOT NULL,
    line TEXT NOT NULL,
    PRIMARY KEY (host_key, commitment, seal)
);
