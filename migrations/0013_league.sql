-- How each finished game ended. `first` and `second` follow the order of its scenario's sides.
CREATE TABLE results (
    game TEXT PRIMARY KEY REFERENCES games (id),
    scope TEXT NOT NULL,
    ended_at BIGINT NOT NULL,
    -- 0 for the computer, the command line and an open seat.
    first_member BIGINT NOT NULL,
    second_member BIGINT NOT NULL,
    first_side TEXT NOT NULL,
    second_side TEXT NOT NULL,
    -- In half points.
    first_points BIGINT NOT NULL,
    second_points BIGINT NOT NULL,
    -- 1 if it started, and was not adjourned.
    played BIGINT NOT NULL,
    rated BIGINT NOT NULL
);
-- It holds the very text that the ratings read, which is slow to make for every game each time.
CREATE INDEX results_rated ON results (rated, scope, (
    CAST(ended_at AS TEXT) || ' ' || game || ' ' || CAST(first_member AS TEXT) || ' '
    || CAST(second_member AS TEXT) || ' ' || CAST(first_points AS TEXT)));
CREATE INDEX results_by_first ON results (first_member);
CREATE INDEX results_by_second ON results (second_member);

-- Finished games whose records have yet to be read for a result, which SQL cannot do.
CREATE TABLE uncounted (
    game TEXT PRIMARY KEY REFERENCES games (id)
);
INSERT INTO uncounted SELECT id FROM games WHERE state = 'ended';

-- The turns in which a member has missed a deadline.
CREATE TABLE late_turns (
    game TEXT NOT NULL REFERENCES games (id),
    turn BIGINT NOT NULL,
    member BIGINT NOT NULL,
    PRIMARY KEY (game, turn)
);
CREATE INDEX late_turns_by_member ON late_turns (member);

CREATE TABLE tournaments (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    name TEXT NOT NULL,
    -- The name, however it is typed.
    name_key TEXT NOT NULL,
    -- Its scenario's.
    title TEXT NOT NULL,
    -- open, playing, ended or cancelled
    state TEXT NOT NULL,
    -- The sides, the terms of time, the venue, and whether it is played in rounds.
    format TEXT NOT NULL,
    -- The first line of a record, from which every game takes its scenario.
    specimen TEXT NOT NULL,
    -- A hash of the table that was last posted.
    posted TEXT NOT NULL,
    -- When it next needs looking at.
    wake_at BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (scope, name_key)
);
CREATE INDEX tournaments_by_wake ON tournaments (wake_at);

CREATE TABLE entrants (
    tournament TEXT NOT NULL REFERENCES tournaments (id),
    number BIGINT NOT NULL,
    member BIGINT NOT NULL,
    withdrawn BIGINT NOT NULL,
    -- When they were last sent the table, and a hash of it.
    told_at BIGINT NOT NULL,
    told TEXT NOT NULL,
    PRIMARY KEY (tournament, number)
);
CREATE INDEX entrants_by_member ON entrants (member);

CREATE TABLE pairings (
    tournament TEXT NOT NULL REFERENCES tournaments (id),
    round BIGINT NOT NULL,
    -- Entrants' numbers.
    first_entrant BIGINT NOT NULL,
    second_entrant BIGINT NOT NULL,
    -- Empty until it is made.
    game TEXT NOT NULL,
    PRIMARY KEY (tournament, first_entrant, second_entrant)
);
CREATE INDEX pairings_by_game ON pairings (game);
