"""xkcd as data: the site's records, the bundled index and the command that builds it."""
