-- 1 if the channel is a forum, which holds threads and no messages of its own.
ALTER TABLE venues ADD COLUMN forum BIGINT NOT NULL DEFAULT 0;
-- The players and the stage of the game for which the thread was last named, or empty.
ALTER TABLE venues ADD COLUMN arranged TEXT NOT NULL DEFAULT '';

-- The posts on Discord that still have buttons.
CREATE TABLE posts (
    game TEXT NOT NULL REFERENCES games (id),
    -- The channel or thread that it is in.
    place TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (game, id)
);
