"""The catalogue of stand-up specials: the bundled one, its build, and an operator's own."""
