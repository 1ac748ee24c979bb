"""How specials, and what was made of a request, are put to a person.

Any special may be listed anywhere, with a content note; a place's tier governs only the wording.
A listing can be shared, so it repeats nothing that the asker typed.
"""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import urlencode

from cachetools import LRUCache

from bot.screening import Kind, word_list
from bot.specials import bundle
from bot.tiers import Place, Tier
from models.specials.finder import Pick, Result, Switch
from models.specials.request import Criterion
from models.specials.special import Special

WHERE_TO_WATCH = "https://www.justwatch.com/us/search"
REASONS_SHOWN = 4

# Each note, and the levels from which a special earns it. Of a group, the first that applies.
_NOTES: list[dict[str, dict[str, float]]] = [
    {
        "constant swearing": {"swearing": 8},
        "swearing": {"swearing": 4},
        "a little swearing": {"swearing": 0.1},
        "no swearing": {"swearing": 0},
    },
    {"explicit sexual content": {"sex": 4.5, "filthy": 7}, "sexual references": {"sex": 2}},
    {"slurs": {"slurs": 0.1}},
    {"dark themes": {"dark": 7}},
    {"sets out to offend": {"provocative": 8}},
]
_REPUTATIONS = {
    "all ages": "known for all-ages shows",
    "clean": "known for working clean",
    "strong": "expect strong language",
    None: "language unknown",
}
_IMPOLITE: tuple[Kind, ...] = ("slur", "strong", "mild", "sex", "frank")


@dataclass(frozen=True)
class Listing:
    id: str
    handle: str  # short enough for a button
    comedian: str
    title: str
    year: int | None
    minutes: int | None
    where: str  # it was released or has been listed, if that is known
    transcribed: bool
    genres: list[str]
    summary: str
    note: str
    link: str
    why: str = ""
    weak: bool = False
    seen: bool = False

    @property
    def heading(self) -> str:
        return f"{self.comedian}: {self.title}" + (f" ({self.year})" if self.year else "")

    @property
    def facts(self) -> str:
        length = f"{self.minutes} min" if self.minutes else ""
        return " · ".join(filter(None, [self.note, length, self.where]))


@dataclass(frozen=True)
class Found:
    listings: list[Listing]
    notice: str  # what to say about the list as a whole, if anything
    understood: list[str]
    switches: list[Switch]


class Wording:
    def __init__(self, specials: Sequence[Special]) -> None:
        self.ids = {_handle(special.id): special.id for special in specials}
        self._described = LRUCache[tuple[str, Tier], Listing](1000)

    def found(self, result: Result, place: Place, seen: Collection[str], count: int) -> Found:
        return Found(
            [self._listing(pick, place, pick.special.id in seen) for pick in result.picks],
            _starred(" ".join(_notices(result, count)), *_hidden_in_names(place)),
            [_label(one, place) for one in result.understood],
            [replace(one, label=_starred(one.label, "slur", "strong")) for one in result.switches],
        )

    def _listing(self, pick: Pick, place: Place, seen: bool) -> Listing:
        if (key := (pick.special.id, place.tier)) not in self._described:
            self._described[key] = _describe(pick.special, place)
        return replace(self._described[key], why=_why(pick, place), weak=pick.weak, seen=seen)


def billing(special: Special, place: Place) -> tuple[str, str]:
    """The comedian and the title. A name such as Dick Gregory is left alone."""
    return _starred(special.comedian, *_hidden_in_names(place)), _title(special.title, place)


def _describe(special: Special, place: Place) -> Listing:
    """The part of a listing that is the same for every request."""
    names = bundle.genre_names()
    comedian, title = billing(special, place)
    return Listing(
        special.id,
        _handle(special.id),
        comedian,
        title,
        special.year,
        special.minutes,
        _where(special),
        special.transcribed,
        [names[genre] for genre in special.genres if genre in names],
        _summary(special, place),
        _note(special),
        f"{WHERE_TO_WATCH}?{urlencode({'q': f'{comedian} {title}'})}",
    )


def _notices(result: Result, count: int) -> list[str]:
    notices = [f"I have no special by {name}." for name in result.missing]
    if result.unused:
        notices.append(
            f"I could not use {_series([f'“{part[:60]}”' for part in result.unused[:3]])}."
        )
    if result.given_up:
        left_out = _series([f"“{one.label}”" for one in result.given_up])
        notices.append(f"Nothing fits all of that, so I left out {left_out}.")
    elif not result.picks:
        notices.append("Nothing fits all of that. Try ruling out less, or another genre.")
    elif all(pick.weak for pick in result.picks):
        notices.append("Nothing matches that well, so these are guesses.")
    elif len(result.picks) < count:
        notices.append("That is everything that fits.")
    return notices


def _summary(special: Special, place: Place) -> str:
    if special.summary and _fitting([special.summary], place):
        return _starred(special.summary, *_hidden_in_names(place))
    own = special.id.startswith("own:")  # its subjects may be no more than frequent words
    if subjects := _fitting(special.subjects, place)[:4]:
        return _starred(
            f"{'Mentions' if own else 'On'} {_series(subjects)}.", *_hidden_in_names(place)
        )
    return "Added by this bot's operator." if own else "For adults."


def _why(pick: Pick, place: Place) -> str:
    """Only what holds for this special: preferences that it meets, then limits enforced."""
    subjects = _fitting(pick.subjects, place)[:2]
    met = sorted((one for one in pick.met if not one.subject), key=lambda one: one.firm)
    reasons = [f"about {_series(subjects)}"] if subjects else []
    reasons += filter(None, (_reason(one, pick.special, place) for one in met))
    style = _series(_fitting(pick.special.style, place)[:3])
    why = "; ".join(list(dict.fromkeys(reasons))[:REASONS_SHOWN]) or style or "the nearest there is"
    why = _starred(why, *_hidden_in_names(place))
    return f"Weak match: {why}" if pick.weak else why[0].upper() + why[1:]


def _reason(met: Criterion, special: Special, place: Place) -> str:
    if met.name and met.refused:
        return ""
    if met.name:
        name = _title(met.name.text, place) if met.name.is_title else met.name.text
        own = met.name.text in (special.title, *special.performers)
        return "the name you asked for" if own and not met.alike else f"similar to {name}"
    if not special.transcribed and met.limits.keys() & {"swearing", "sex", "slurs"}:
        return _REPUTATIONS[special.language] if special.language != "strong" else ""
    if met.label.startswith("not on "):  # which is only as true as the listings are new
        return f"no record of it {met.label.removeprefix('not ')}"
    return _where(special) if met.label.startswith("on ") else met.label


def _label(criterion: Criterion, place: Place) -> str:
    if criterion.name and criterion.name.is_title:
        return _title(criterion.label, place)
    return _starred(criterion.label, *_hidden_in_names(place))


def _note(special: Special) -> str:
    if not special.transcribed:
        extent = "; described from the comedian's act" * (special.known == "act")
        return f"No transcript checked{extent}; {_REPUTATIONS[special.language]}"
    earned = (
        [note for note, levels in group.items() if _reaches(special, levels)] for group in _NOTES
    )
    note = ", ".join(notes[0] for notes in earned if notes)
    return note.capitalize() + (" (tone estimated)" if special.estimated else "")


def _reaches(special: Special, levels: dict[str, float]) -> bool:
    return all(special.facet(facet) >= level for facet, level in levels.items())


def _where(special: Special) -> str:
    platforms = bundle.table("terms")["platforms"]
    parts = [f"released on {platforms[special.platform]['name']}"] if special.platform else []
    if listed := [platforms[key]["name"] for key in special.listed if key != special.platform]:
        parts.append(f"listed on {_series(listed)} in 2021 or since")
    return ", ".join(parts)


def _fitting(lines: list[str], place: Place) -> list[str]:
    return lines if place.shows(Tier.EDGY) else list(filter(_is_polite, lines))


@lru_cache(maxsize=4096)
def _is_polite(line: str) -> bool:
    return not word_list(*_IMPOLITE).found_in(line)


def _title(text: str, place: Place) -> str:
    kinds = _hidden_in_names(place) if place.shows(Tier.EDGY) else (*_IMPOLITE, "crude")
    return _starred(text, *kinds)


def _hidden_in_names(place: Place) -> tuple[Kind, ...]:
    return ("slur",) if place.shows(Tier.ADULT) else ("slur", "strong")


@lru_cache(maxsize=4096)
def _starred(text: str, *kinds: Kind) -> str:
    words = word_list(*kinds)
    return words.replace(text, _stars) if words.found_in(text) else text


def _stars(word: re.Match[str]) -> str:
    """A merely crude word keeps its last letter, so that it is not taken for a worse one."""
    last = word[0][4:][-1:] if word_list("crude").found_in(word[0]) else ""
    return word[0][0].ljust(len(word[0]) - len(last), "*") + last


def _series(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _handle(id: str) -> str:
    return hashlib.sha256(id.encode()).hexdigest()[:12]
