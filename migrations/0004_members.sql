-- A person, who has accounts and preferences and holds seats.
CREATE TABLE members (
    id BIGINT PRIMARY KEY,
    -- The time zone that they named, or empty.
    zone TEXT NOT NULL
);

CREATE TABLE accounts (
    channel TEXT NOT NULL,
    address TEXT NOT NULL,
    member BIGINT NOT NULL REFERENCES members (id),
    PRIMARY KEY (channel, address)
);

-- 0 for the computer, the command line and an open seat.
ALTER TABLE seats ADD COLUMN member BIGINT NOT NULL DEFAULT 0;

INSERT INTO members
SELECT ROW_NUMBER() OVER (ORDER BY channel, address), ''
FROM seats WHERE address <> '' GROUP BY channel, address;
INSERT INTO accounts
SELECT channel, address, ROW_NUMBER() OVER (ORDER BY channel, address)
FROM seats WHERE address <> '' GROUP BY channel, address;
UPDATE seats SET member = (
    SELECT member FROM accounts WHERE accounts.channel = seats.channel AND accounts.address = seats.address
) WHERE address <> '';
CREATE INDEX seats_by_member ON seats (member);

-- Accounts that have asked for no invitations and no spectators' reports.
CREATE TABLE opt_outs (
    channel TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (channel, address)
);
INSERT INTO opt_outs SELECT 'mail', SUBSTR(name, 11) FROM marks WHERE name LIKE 'stop mail %';

-- Other addresses that may use the codes sent to a member's account.
CREATE TABLE aliases (
    channel TEXT NOT NULL,
    address TEXT NOT NULL,
    alias TEXT NOT NULL,
    PRIMARY KEY (channel, address, alias)
);
INSERT INTO aliases
SELECT 'mail', holders.address, SUBSTR(name, LENGTH(holders.address) + 8)
FROM marks JOIN (SELECT address FROM accounts WHERE channel = 'mail') AS holders
ON SUBSTR(name, 1, LENGTH(holders.address) + 7) = 'alias ' || holders.address || ' '
WHERE name LIKE 'alias %';

-- The last game that one address has asked another to play.
CREATE TABLE invitations (
    inviter TEXT NOT NULL,
    invited TEXT NOT NULL,
    game TEXT NOT NULL REFERENCES games (id),
    PRIMARY KEY (inviter, invited)
);
-- An inviter has had a code for that game, even if they have since lost the seat.
INSERT INTO invitations
SELECT DISTINCT codes.address, SUBSTR(name, LENGTH(codes.address) + 10), value
FROM marks JOIN codes ON SUBSTR(name, 1, LENGTH(codes.address) + 9) = 'invited ' || codes.address || ' '
WHERE name LIKE 'invited %' AND value IN (SELECT id FROM games);

-- The newest OAuth2 refresh token, by the hash of the one in the settings.
CREATE TABLE tokens (
    replaces TEXT PRIMARY KEY,
    token TEXT NOT NULL
);
INSERT INTO tokens SELECT SUBSTR(name, 26), value FROM marks WHERE name LIKE 'mail refresh token after %';

DELETE FROM marks WHERE name LIKE 'stop mail %' OR name LIKE 'alias %' OR name LIKE 'invited %'
    OR name LIKE 'mail refresh token after %';
