-- Rises with each change of any server's settings, so that a process can ask for what is new.
ALTER TABLE guilds ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
CREATE INDEX guilds_by_revision ON guilds (revision);
