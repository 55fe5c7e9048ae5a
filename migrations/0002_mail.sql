-- How many letters of each kind an address has drawn on one day, so that a loop dies out.
CREATE TABLE tallies (
    -- Days since 1970.
    day BIGINT NOT NULL,
    address TEXT NOT NULL,
    kind TEXT NOT NULL,
    letters BIGINT NOT NULL,
    PRIMARY KEY (day, address, kind)
);
