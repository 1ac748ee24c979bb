-- Jokes that wait for a manager. A verdict removes the row; approval moves it to `jokes`.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    member TEXT NOT NULL,
    text TEXT NOT NULL,
    category TEXT
);
CREATE INDEX submissions_by_guild ON submissions (guild);

-- Reports that wait for a manager. One from a member who opted out has no member and no reason.
CREATE TABLE reports (
    guild INTEGER NOT NULL,
    item TEXT NOT NULL,
    member TEXT,
    reason TEXT NOT NULL,
    channel INTEGER NOT NULL,
    message INTEGER, -- none if only the member could see it
    UNIQUE (guild, item, member)
);

CREATE TABLE daily_schedules (
    guild INTEGER PRIMARY KEY,
    channel INTEGER, -- none while it is off
    minute INTEGER NOT NULL, -- of the day in `zone`
    zone TEXT NOT NULL,
    headline INTEGER NOT NULL,
    xkcd INTEGER NOT NULL,
    since REAL NOT NULL, -- nothing is owed for the time before this
    stopped TEXT -- the reason
);

-- A row is written before its message is sent, and `message` is filled in afterwards.
CREATE TABLE daily_posts (
    guild INTEGER NOT NULL,
    slot REAL NOT NULL, -- when it was due
    channel INTEGER NOT NULL,
    anchor INTEGER NOT NULL, -- the channel's newest message before sending
    joke TEXT NOT NULL,
    message INTEGER,
    comic INTEGER, -- the xkcd that followed it
    PRIMARY KEY (guild, slot)
) WITHOUT ROWID;
CREATE INDEX daily_posts_in_doubt ON daily_posts (guild) WHERE message IS NULL;

CREATE INDEX posts_by_guild ON posts (guild, joke) WHERE guild IS NOT NULL;
