"""Search by words and by meaning, shared by specials and comics. Start at `index.SearchIndex`."""
