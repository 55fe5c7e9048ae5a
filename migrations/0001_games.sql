-- One dialect for SQLite and PostgreSQL: TEXT and BIGINT only, and no NULL.
-- Times are milliseconds since 1970.

CREATE TABLE games (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    -- The hash of the scenario in the record's first line.
    scenario TEXT NOT NULL,
    -- The Discord server that may see the game, or empty.
    scope TEXT NOT NULL,
    -- inviting, playing, paused or ended
    state TEXT NOT NULL,
    turn BIGINT NOT NULL,
    secrets TEXT NOT NULL,
    snapshot TEXT NOT NULL,
    conduct TEXT NOT NULL,
    -- When the game's clock next needs looking at.
    wake_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX games_by_wake ON games (wake_at);

CREATE TABLE record (
    game TEXT NOT NULL REFERENCES games (id),
    n BIGINT NOT NULL,
    line TEXT NOT NULL,
    PRIMARY KEY (game, n)
);

CREATE TABLE seats (
    game TEXT NOT NULL REFERENCES games (id),
    side TEXT NOT NULL,
    channel TEXT NOT NULL,
    address TEXT NOT NULL,
    -- 1 if the game is waiting for this seat.
    awaited BIGINT NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (game, side)
);
CREATE INDEX seats_by_player ON seats (channel, address, awaited);

-- Spectators by mail, and a game's Discord thread.
CREATE TABLE watchers (
    game TEXT NOT NULL REFERENCES games (id),
    channel TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (game, channel, address)
);
CREATE INDEX watchers_by_address ON watchers (channel, address);

-- Spent codes stay, so that a repeated block can be told from a stranger's.
CREATE TABLE codes (
    code TEXT PRIMARY KEY,
    -- Where it was mailed.
    address TEXT NOT NULL,
    purpose TEXT NOT NULL,
    live BIGINT NOT NULL
);
CREATE INDEX codes_by_address ON codes (address, live);

-- Messages already handled.
CREATE TABLE inbox (
    id TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL
);

-- A row is deleted once it is sent, since letters hold codes and hands.
CREATE TABLE outbox (
    id TEXT PRIMARY KEY,
    channel TEXT NOT NULL,
    address TEXT NOT NULL,
    game TEXT NOT NULL,
    -- Letters to one address about one game leave in this order.
    place BIGINT NOT NULL,
    letter TEXT NOT NULL,
    queued_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    error TEXT NOT NULL
);
CREATE INDEX outbox_by_due ON outbox (channel, due_at);
CREATE INDEX outbox_in_order ON outbox (channel, address, game, place);

-- Stretches in which the bot could not be reached, which count against no deadline.
CREATE TABLE outages (
    ended_at BIGINT PRIMARY KEY,
    began_at BIGINT NOT NULL
);

-- Small named values: the heartbeat, each channel's health, addresses that asked for no mail.
CREATE TABLE marks (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Work that only one of several processes should do, and who has it until when.
CREATE TABLE claims (
    name TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    held_until BIGINT NOT NULL
);
