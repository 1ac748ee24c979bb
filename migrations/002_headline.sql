-- Imported lines. `key` is a hash of a line's words. It is negative for a line that the screen left
-- out, which serves only the copy rule.
CREATE TABLE headline_lines (key INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- Changes with any line, so that each request can tell cheaply whether the model is current.
INSERT INTO meta VALUES ('headline_lines', 0);
CREATE TRIGGER headline_line_added AFTER INSERT ON headline_lines BEGIN
    UPDATE meta SET value = value + 1 + abs(NEW.key % 1000003) WHERE key = 'headline_lines';
END;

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
