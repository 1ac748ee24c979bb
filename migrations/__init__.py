"""Numbered SQL files, applied in order by `bot.store.migrate`."""
