"""Every joke the bot knows, and which of them to offer a member in a place.

A kind is a subject or a form: a key of `data/subjects.toml`, or an operator's own category.
An interest, from `data/interests.txt`, is not listed with the kinds but may be named like one.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from bot.home import Address
from bot.jokes.store import all_jokes
from bot.jokes.subjects import find_subject
from bot.tiers import Place, Tier
from models.jokes.choice import Chooser, Member, Pick
from models.jokes.inputs import JokeFacts
from models.jokes.recommender import Recommender
from models.tastes.opinions import Opinion, opinions

FOLDER = Path(__file__).parent / "data"
OWN = "own:"  # begins the id of an operator's joke


@dataclass(frozen=True, slots=True)
class Joke:
    id: str
    text: str  # empty until its collection has been fetched
    tier: Tier
    subjects: tuple[str, ...] = ()  # keys of subjects.toml, or names that its importer gave it
    quality: float | None = None  # model-labelled, 1 to 5
    handle: str | None = None  # fits "the ___ one"
    duplicate_of: str | None = None  # the same joke under another id, which is preferred
    guild: int | None = None  # a submitted joke stays in its server
    member: str | None = None  # and is credited to its author
    forms: tuple[str, ...] = ()
    prior: float | None = None  # its score where it was published, as a percentile from 0 to 1

    @property
    def subject_keys(self) -> tuple[str, ...]:
        """Its subjects, with any name that an importer gave to a known one replaced by the key."""
        if self.quality is not None:
            return self.subjects
        return tuple(one.key if (one := find_subject(name)) else name for name in self.subjects)

    @property
    def facts(self) -> JokeFacts:
        return JokeFacts(
            self.id, self.text, self.subject_keys, self.forms, self.quality, self.prior
        )

    def fits(self, place: Place) -> bool:
        return (
            bool(self.text)
            and self.guild in (None, place.guild)
            and place.shows(self.tier, self.id)
        )


@dataclass(frozen=True)
class Topic:
    """What a member asked for: the jokes of a kind, those that a search found, or both."""

    kind: str | None = None
    relevance: Mapping[str, float] = field(default_factory=dict)  # by joke, above 0 and up to 1


@cache
def interests() -> dict[str, str]:
    """The words of each interest."""
    lines = (FOLDER / "interests.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(": ") for line in lines if not line.startswith("#"))


def load_catalogue(database: Address) -> dict[str, Joke]:
    stored = all_jokes(database)
    jokes = labelled_jokes({joke.id: joke.text for joke in stored})
    for joke in stored:
        removed = joke.id.startswith(OWN) and not joke.tier  # its row only reserves the id
        if joke.id not in jokes and not removed:
            jokes[joke.id] = Joke(
                joke.id,
                joke.text,
                joke.tier or Tier.NEVER,
                tuple(joke.categories),
                duplicate_of=joke.duplicate_of,
                guild=joke.guild,
                member=joke.member,
            )
    return jokes


def labelled_jokes(texts: Mapping[str, str]) -> dict[str, Joke]:
    """The bundled labels, joined to these texts, and then the starter set."""
    jokes = {}
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}  # thousands of jokes have the same labels
    for name in ("labels.jsonl", "starter.jsonl"):
        for label in json.loads(b"[%s]" % b",".join((FOLDER / name).read_bytes().splitlines())):
            label.setdefault("text", texts.get(label["id"], ""))
            label["tier"] = Tier(label.get("tier", Tier.CLEAN))
            for key in ("subjects", "forms"):
                names = tuple(label.get(key, ()))
                label[key] = shared.setdefault(names, names)
            jokes[label["id"]] = Joke(**label)
    return jokes


class JokeCatalogue:
    """Masks are boolean arrays in the order of `recommender.ids`."""

    def __init__(self, jokes: dict[str, Joke], recommender: Recommender) -> None:
        self.jokes, self.recommender = jokes, recommender
        self._chooser = Chooser(recommender)
        positions = recommender.positions
        # Of a joke and its duplicates only one is ever served: the preferred, if it has text.
        served: dict[str, Joke] = {}
        for joke in sorted(jokes.values(), key=lambda j: (not j.text, bool(j.duplicate_of))):
            if joke.id in positions:
                served.setdefault(joke.duplicate_of or joke.id, joke)
        self._served: dict[int | None, dict[str, Joke]] = defaultdict(dict)  # by server, and id
        for joke in served.values():
            self._served[joke.guild][joke.id] = joke
        self._served_as = {
            joke.id: positions[served[first].id]
            for joke in jokes.values()
            if (first := joke.duplicate_of or joke.id) in served
        }
        self._fitting = LRUCache[object, np.ndarray](256)

        named = defaultdict(list)  # an operator's category may be too small for the model
        for joke in served.values():
            for name in joke.subject_keys:
                named[name].append(joke.id)
        self._none = self.mask(())
        kinds = {name: self.mask(ids) for name, ids in named.items()}
        for name, mask in zip(recommender.kinds, recommender.belongs.T, strict=True):
            kinds[name] = mask | kinds.get(name, False)
        self.kinds = dict(sorted(kinds.items()))
        self._belongs = np.column_stack([*self.kinds.values(), self._none])  # jokes by kinds
        self._named = (
            dict(zip(recommender.interests, recommender.mentions.T > 0, strict=True)) | kinds
        )

    def fitted(self, joke: str) -> bool:
        return joke in self.recommender.positions

    def mask(self, jokes: Iterable[str]) -> np.ndarray:
        """These jokes, each as the copy that is served."""
        mask = np.zeros(len(self.recommender.ids), dtype=bool)
        mask.put(self._positions(jokes), True)
        return mask

    def without(self, mask: np.ndarray, jokes: Iterable[str]) -> np.ndarray:
        rest = mask.copy()
        rest.put(self._positions(jokes), False)
        return rest

    def fitting(self, place: Place, never: Collection[str] = ()) -> np.ndarray:
        """The jokes that may be served in a place, but for the kinds in `never`. Read-only."""
        guild = place.guild if place.guild in self._served else None
        key = (place.tier, guild, *place.overrides.items())
        if (allowed := self._fitting.get(key)) is None:
            allowed = self._fitting[key] = self._fit_for(replace(place, guild=guild))
            allowed.flags.writeable = False
        for kind in never:
            allowed = allowed & ~self._named.get(kind, self._none)
        return allowed

    def on(self, topic: Topic) -> np.ndarray:
        masks = self.kinds if topic.relevance else self._named  # a search is the more exact
        return masks.get(topic.kind or "", self._none) | self.mask(topic.relevance)

    def choose(
        self,
        member: Member,
        allowed: np.ndarray,
        rng: np.random.Generator,
        server: int | None = None,
        topic: Topic | None = None,
    ) -> str | None:
        """The best of the allowed jokes that the member has not seen, if any is left."""
        allowed, relevance = self.without(allowed, member.seen), None
        if topic:
            allowed &= self.on(topic)
            relevance = np.zeros(len(allowed), np.float32)
            for joke, value in topic.relevance.items():
                if joke in self._served_as:
                    relevance[self._served_as[joke]] = value
        if not np.count_nonzero(allowed):
            return None
        return self._chooser.choose(member, allowed, rng, server, relevance)

    def explain(self, member: Member, joke: str, server: int | None = None) -> Pick:
        return self._chooser.explain(member, joke, server)

    def opinions(self, ratings: Mapping[str, float]) -> list[Opinion]:
        """The kinds that these ratings show a member to love or dislike, the surest first."""
        model = self.recommender
        rated, scores = model.arrays(ratings)
        narrowest_first = model.belongs.sum(axis=0).argsort(kind="stable")  # cats before animals
        belongs = model.belongs[rated][:, narrowest_first]
        return opinions([model.kinds[k] for k in narrowest_first], belongs, scores.astype(float))

    def last_of(self, joke: str, member: Member, allowed: np.ndarray) -> list[str]:
        """The member's favourite kinds that have no allowed joke left for them after this one."""
        left, kinds = self.without(allowed, [*member.seen, joke]), self._kinds_of(joke)
        spent = [kind for kind in kinds if not np.count_nonzero(self.kinds[kind] & left)]
        if not spent:
            return []
        loved = {opinion.kind for opinion in self.opinions(member.ratings) if opinion.mean > 0}
        return [kind for kind in spent if kind in loved or kind in member.likes]

    def _fit_for(self, place: Place) -> np.ndarray:
        """A server's is made from its tier's, and so takes no pass over the catalogue."""
        shared = self._served[None]
        if not (place.guild or place.overrides):
            return self.mask(id for id, joke in shared.items() if joke.fits(place))
        own = self._served[place.guild].values() if place.guild else ()
        ruled = [shared[id] for id in place.overrides if id in shared]
        fit = self.fitting(Place(place.tier)) | self.mask(
            joke.id for joke in (*own, *ruled) if joke.fits(place)
        )
        barred = [id for id in place.overrides if not place.shows(Tier.CLEAN, id)]
        return self.without(fit, barred)  # which bars their duplicates too

    def _positions(self, jokes: Iterable[str]) -> list[int]:
        served_as = self._served_as
        return [served_as[joke] for joke in jokes if joke in served_as]

    def _kinds_of(self, joke: str) -> Iterable[str]:
        return compress(self.kinds, self._belongs[self._served_as[joke]].tolist())
