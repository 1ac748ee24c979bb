"""The one error whose message is meant for a person."""


class Refusal(Exception):
    """Something cannot be done. The message names the cause and, if there is one, the remedy."""
