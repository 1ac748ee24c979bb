-- Comics as xkcd's API gave them: those shown so far, for their alt text, and all that are newer
-- than the bundled index.
CREATE TABLE comics (
    num INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    date TEXT NOT NULL,
    image TEXT NOT NULL,
    interactive INTEGER NOT NULL,
    alt TEXT NOT NULL,
    transcript TEXT NOT NULL
);
