"""Where jokes and their ratings come from."""
