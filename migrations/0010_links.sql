-- The links that open the board. A lapsed one stays for a while, so that it can ask for a fresh one.
CREATE TABLE links (
    -- Of its secret, which is never stored.
    hash TEXT PRIMARY KEY,
    -- Whom it was given to. Both are empty for a link that `play --web` has printed.
    channel TEXT NOT NULL,
    address TEXT NOT NULL,
    -- Empty unless it is for one game.
    game TEXT NOT NULL,
    opens TEXT NOT NULL,
    good_until BIGINT NOT NULL
);
CREATE INDEX links_by_holder ON links (channel, address);

-- 1 if they want no links.
ALTER TABLE members ADD COLUMN no_links BIGINT NOT NULL DEFAULT 0;
