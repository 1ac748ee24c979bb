-- Every table calls a member's id `member` and a server's id `guild`. Export, deletion and the
-- purge of a departed server find their tables by those names. Times are Unix seconds.

-- `ratings` and `jokes` count the changes to those tables, so that a refit knows what is new.
CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
INSERT INTO meta VALUES ('ratings', 0), ('jokes', 0);

CREATE TABLE guilds (
    guild INTEGER PRIMARY KEY,
    settings TEXT NOT NULL DEFAULT '{}',
    left_at REAL
);

-- Downloaded, imported and submitted jokes. The known collections leave tier, categories and twin
-- empty: theirs ship with the package, so that an upgrade can correct them.
CREATE TABLE jokes (
    id TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    fidelity INTEGER NOT NULL DEFAULT 0, -- of two copies of a text, the higher is kept
    tier TEXT,
    categories TEXT NOT NULL DEFAULT '[]',
    twin TEXT,
    guild INTEGER,
    member TEXT
);

CREATE TABLE seen (
    member TEXT NOT NULL,
    joke TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, joke)
) WITHOUT ROWID;

-- Public joke messages. `faces` lists the reactions that the bot put there itself.
CREATE TABLE posts (
    message INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL,
    guild INTEGER,
    joke TEXT NOT NULL,
    at REAL NOT NULL,
    faces TEXT NOT NULL DEFAULT '[]',
    member TEXT -- in a DM only, whose channel says who they are
);
CREATE INDEX posts_by_channel ON posts (channel);

-- A joke delivered: seen by a member, posted, or both. One statement, so that many batch as one.
CREATE VIEW delivered (member, joke, at, message, channel, guild) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TRIGGER delivered INSTEAD OF INSERT ON delivered BEGIN
    INSERT INTO seen SELECT NEW.member, NEW.joke, NEW.at WHERE NEW.member IS NOT NULL
    ON CONFLICT DO NOTHING;
    INSERT INTO posts (message, channel, guild, joke, at, member)
    SELECT NEW.message, NEW.channel, NEW.guild, NEW.joke, NEW.at,
           iif(NEW.guild IS NULL, NEW.member, NULL)
    WHERE NEW.message IS NOT NULL
    ON CONFLICT DO NOTHING;
END;

-- Scores given outright: by the select, in the terminal, or left by reactions that were cleared.
CREATE TABLE picks (
    member TEXT NOT NULL,
    joke TEXT NOT NULL,
    guild INTEGER,
    score REAL NOT NULL CHECK (score BETWEEN -10 AND 10),
    at REAL NOT NULL,
    PRIMARY KEY (member, joke)
) WITHOUT ROWID;

-- The reactions that members hold. A `spent` one is still on its message but no longer counts.
CREATE TABLE reactions (
    member TEXT NOT NULL,
    joke TEXT NOT NULL,
    message INTEGER NOT NULL,
    emoji TEXT NOT NULL,
    burst INTEGER NOT NULL,
    guild INTEGER,
    kind TEXT NOT NULL CHECK (kind IN ('face', 'number', 'minus', 'spent')),
    score REAL NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, joke, message, emoji, burst)
) WITHOUT ROWID;
CREATE INDEX reactions_by_message ON reactions (message);

-- What each reaction says. A number beside a minus is negative, and dates from the later of the two.
CREATE VIEW votes AS
SELECT r.member, r.joke, r.message, r.guild, r.emoji, minus.emoji AS minus, r.at AS added,
       iif(minus.at IS NULL, r.score, 0 - r.score) AS score,
       max(r.at, coalesce(minus.at, 0)) AS at
FROM reactions r
LEFT JOIN reactions minus
       ON (minus.member, minus.joke, minus.message) = (r.member, r.joke, r.message)
      AND minus.kind = 'minus' AND r.kind = 'number'
WHERE r.kind IN ('face', 'number');

-- One rating a member and joke: the latest of their pick and their votes. Only triggers write it.
CREATE TABLE ratings (
    member TEXT NOT NULL,
    joke TEXT NOT NULL,
    guild INTEGER,
    score REAL NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, joke)
) WITHOUT ROWID;
CREATE INDEX ratings_by_guild ON ratings (guild, at, score) WHERE guild IS NOT NULL;

-- SQLite has no procedures. Inserting into this view is the call "work out this rating again".
CREATE VIEW rerate (member, joke) AS SELECT NULL, NULL;
CREATE TRIGGER rerate INSTEAD OF INSERT ON rerate BEGIN
    DELETE FROM ratings WHERE member = NEW.member AND joke = NEW.joke;
    INSERT INTO ratings
    SELECT NEW.member, NEW.joke, guild, score, at FROM (
        SELECT guild, score, at, 9e99 AS added FROM picks
        WHERE member = NEW.member AND joke = NEW.joke
        UNION ALL
        SELECT guild, score, at, added FROM votes
        WHERE member = NEW.member AND joke = NEW.joke
        ORDER BY at DESC, added DESC LIMIT 1
    );
    UPDATE meta SET value = value + 1 WHERE key = 'ratings';
END;

-- A new pick has only the standing rating to beat.
CREATE TRIGGER pick_added AFTER INSERT ON picks BEGIN
    INSERT INTO ratings VALUES (NEW.member, NEW.joke, NEW.guild, NEW.score, NEW.at)
    ON CONFLICT DO UPDATE SET guild = excluded.guild, score = excluded.score, at = excluded.at
    WHERE excluded.at >= at;
    UPDATE meta SET value = value + 1 WHERE key = 'ratings';
    INSERT INTO seen VALUES (NEW.member, NEW.joke, NEW.at) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER pick_changed AFTER UPDATE ON picks BEGIN
    INSERT INTO rerate VALUES (NEW.member, NEW.joke);
END;
CREATE TRIGGER pick_removed AFTER DELETE ON picks BEGIN
    INSERT INTO rerate VALUES (OLD.member, OLD.joke);
END;

CREATE TRIGGER reaction_added AFTER INSERT ON reactions BEGIN
    INSERT INTO rerate VALUES (NEW.member, NEW.joke);
    INSERT INTO seen VALUES (NEW.member, NEW.joke, NEW.at) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER reaction_changed AFTER UPDATE ON reactions BEGIN
    INSERT INTO rerate VALUES (NEW.member, NEW.joke);
END;
CREATE TRIGGER reaction_removed AFTER DELETE ON reactions BEGIN
    INSERT INTO rerate VALUES (OLD.member, OLD.joke);
END;

CREATE TRIGGER joke_added AFTER INSERT ON jokes BEGIN
    UPDATE meta SET value = value + 1 WHERE key = 'jokes';
END;
CREATE TRIGGER joke_changed AFTER UPDATE ON jokes BEGIN
    UPDATE meta SET value = value + 1 WHERE key = 'jokes';
END;
CREATE TRIGGER joke_removed AFTER DELETE ON jokes BEGIN
    UPDATE meta SET value = value + 1 WHERE key = 'jokes';
END;
