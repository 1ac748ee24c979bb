-- What PostgreSQL holds beside the schema, in place of a data folder that its processes could share.

CREATE TABLE schema_version (version INTEGER NOT NULL);
INSERT INTO schema_version VALUES (0);

-- See `bot.db.files`.
CREATE TABLE files (name TEXT PRIMARY KEY, data BYTEA NOT NULL, version BIGSERIAL);
ALTER TABLE files ALTER data SET STORAGE EXTERNAL; -- compressing a model is slow and saves little

-- Limits that all processes share. Unlogged, so that taking a lease waits for no disk.
CREATE UNLOGGED TABLE leases (
    key TEXT NOT NULL,
    slot INTEGER NOT NULL,
    until TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (key, slot)
);
