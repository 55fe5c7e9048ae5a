-- Stretches in which a channel, or with an empty name the whole bot, could not be reached.
CREATE TABLE downtime (
    channel TEXT NOT NULL,
    began_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL,
    PRIMARY KEY (channel, began_at)
);
CREATE INDEX downtime_by_end ON downtime (ended_at);
INSERT INTO downtime SELECT '', began_at, MAX(ended_at) FROM outages GROUP BY began_at;
DROP TABLE outages;

-- The reports that have gone, and other letters that were slow to, while their game runs.
CREATE TABLE deliveries (
    game TEXT NOT NULL REFERENCES games (id),
    channel TEXT NOT NULL,
    address TEXT NOT NULL,
    -- For a report, how many lines the record had. Otherwise 0.
    step BIGINT NOT NULL,
    queued_at BIGINT NOT NULL,
    sent_at BIGINT NOT NULL
);
CREATE INDEX deliveries_by_game ON deliveries (game, sent_at);

-- A time in the future here shows that the system clock has been wrong.
ALTER TABLE games ADD COLUMN saved_at BIGINT NOT NULL DEFAULT 0;
UPDATE games SET saved_at = updated_at;
CREATE INDEX games_by_saving ON games (saved_at);

-- When a code was first found spent, or 0.
ALTER TABLE codes ADD COLUMN spent_at BIGINT NOT NULL DEFAULT 0;
