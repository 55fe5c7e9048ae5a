-- Stretches in which no clock runs: in the games of one scope, or with an empty scope in all.
CREATE TABLE holidays (
    scope TEXT NOT NULL,
    began_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL,
    PRIMARY KEY (scope, began_at)
);

-- What members have written to the moderators. `game` is empty if it is about none.
CREATE TABLE appeals (
    scope TEXT NOT NULL,
    member BIGINT NOT NULL,
    game TEXT NOT NULL,
    words TEXT NOT NULL,
    written_at BIGINT NOT NULL
);
