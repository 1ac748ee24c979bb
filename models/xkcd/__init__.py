"""The arithmetic behind /xkcd: topics, the map and the content screen."""
