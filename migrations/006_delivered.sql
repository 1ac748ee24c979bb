-- A joke delivered: seen by a member, posted, or both. One statement, so that many batch as one.
CREATE VIEW delivered (member, joke, at, message, channel, guild) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TRIGGER delivered INSTEAD OF INSERT ON delivered BEGIN
    INSERT INTO seen SELECT NEW.member, NEW.joke, NEW.at WHERE NEW.member IS NOT NULL
    ON CONFLICT DO NOTHING;
    INSERT INTO posts (message, channel, guild, joke, at)
    SELECT NEW.message, NEW.channel, NEW.guild, NEW.joke, NEW.at WHERE NEW.message IS NOT NULL
    ON CONFLICT DO NOTHING;
END;
