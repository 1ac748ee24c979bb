-- Imported lines. `key` is a hash of a line's words. It is negative for a line that the screen left
-- out, which serves only the copy rule.
CREATE TABLE headline_lines (key INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- Headlines posted in a server. `member` is whoever chose to star in one; `text` has a mark for them.
CREATE TABLE headlines (
    id INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    member TEXT,
    text TEXT NOT NULL,
    at REAL NOT NULL
);

CREATE TABLE headline_votes (
    headline INTEGER NOT NULL REFERENCES headlines ON DELETE CASCADE,
    member TEXT NOT NULL,
    guild INTEGER NOT NULL,
    vote INTEGER NOT NULL CHECK (vote IN (-1, 1)),
    at REAL NOT NULL,
    PRIMARY KEY (headline, member)
) WITHOUT ROWID;
CREATE INDEX headline_votes_by_guild ON headline_votes (guild, at);
