"""Headline corpora: the bundled one, the MediaTakeOut file, and an operator's own."""

from bot.content.headline.screening import is_known_corpus

__all__ = ["is_known_corpus"]
