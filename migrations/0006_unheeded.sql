-- Blocks that came with a code and did not spend it, so that a quote of one is not obeyed later.
CREATE TABLE unheeded (
    code TEXT NOT NULL,
    -- A hash of the block's words.
    digest TEXT NOT NULL,
    -- Higher for each later block with this code.
    place BIGINT NOT NULL,
    PRIMARY KEY (code, digest)
);

-- SQL cannot write punycode, so the program does that when it finds this mark.
INSERT INTO marks VALUES ('domains may be in Unicode', 'yes');
