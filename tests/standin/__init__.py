"""Discord's REST API and gateway on loopback, for running the real process against."""
