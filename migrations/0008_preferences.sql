-- 1 if their mail is to have no picture, and no attachment that they did not ask for.
ALTER TABLE members ADD COLUMN text_only BIGINT NOT NULL DEFAULT 0;

-- 1 if they would rather have a direct message on Discord than a ping in the game's thread.
ALTER TABLE members ADD COLUMN direct_messages BIGINT NOT NULL DEFAULT 0;
