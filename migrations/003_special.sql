-- The operator's own specials. `catalogue` is an index of one special (.npz); the transcript is
-- not kept. `number` only grows, so a running bot can tell that something changed.
CREATE TABLE specials (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    digest TEXT NOT NULL,
    catalogue BLOB NOT NULL
);

CREATE TABLE specials_seen (
    member TEXT NOT NULL,
    special TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, special)
) WITHOUT ROWID;
