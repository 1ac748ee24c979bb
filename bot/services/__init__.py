"""One module for each thing a person can do. Plain values in and out, no Discord."""
