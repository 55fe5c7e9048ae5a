-- What other members call them, or empty; and the same however it is typed.
ALTER TABLE members ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE members ADD COLUMN name_key TEXT NOT NULL DEFAULT '';
CREATE INDEX members_by_name ON members (name_key);
-- The channel on which a member with several accounts is told of their games, or empty.
ALTER TABLE members ADD COLUMN told_by TEXT NOT NULL DEFAULT '';
CREATE INDEX accounts_by_member ON accounts (member);

-- Who may be seen from each scope: a Discord server, or with an empty name the club by mail.
CREATE TABLE memberships (
    scope TEXT NOT NULL,
    member BIGINT NOT NULL,
    -- 1 if they have been seen on that server, and have not only played its members by mail.
    present BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (scope, member)
);
CREATE INDEX memberships_by_member ON memberships (member);
INSERT INTO memberships
SELECT scope, member, MAX(CASE WHEN channel = 'discord' THEN 1 ELSE 0 END)
FROM seats JOIN games ON id = game WHERE member <> 0 GROUP BY scope, member;

-- Games that anyone may take.
CREATE TABLE offers (
    id BIGINT PRIMARY KEY,
    scope TEXT NOT NULL,
    member BIGINT NOT NULL,
    -- The scenario, the side, the terms of time and the venue.
    details TEXT NOT NULL,
    made_at BIGINT NOT NULL,
    -- 0 until its maker has been reminded.
    reminded_at BIGINT NOT NULL
);
CREATE INDEX offers_by_scope ON offers (scope, made_at);

-- The games whose invitations have had their one reminder.
CREATE TABLE reminders (
    game TEXT PRIMARY KEY REFERENCES games (id),
    reminded_at BIGINT NOT NULL
);
CREATE INDEX games_by_stage ON games (state, updated_at);

CREATE TABLE rematches (
    game TEXT PRIMARY KEY REFERENCES games (id),
    rematch TEXT NOT NULL
);

-- A change to a member's accounts that one end has asked for, and the other has yet to confirm.
CREATE TABLE changes (
    member BIGINT PRIMARY KEY,
    -- A hash of the word that confirms it.
    token TEXT NOT NULL UNIQUE,
    details TEXT NOT NULL,
    asked_at BIGINT NOT NULL
);
