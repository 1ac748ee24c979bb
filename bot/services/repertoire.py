"""The catalogue and the recommender as one unchanging snapshot, which a refit replaces whole."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from bot.content.joke.catalogue import Joke
from bot.recent import Recent
from bot.tiers import Place
from models.joke.recommender import Recommender


class Repertoire:
    """Masks are boolean arrays in the order of `recommender.ids`."""

    def __init__(self, jokes: dict[str, Joke], recommender: Recommender) -> None:
        self.jokes, self.recommender = jokes, recommender
        self._positions = {id: position for position, id in enumerate(recommender.ids)}
        tellings = defaultdict(list)
        for joke in jokes.values():
            tellings[joke.twin or joke.id].append(joke)
        # A joke's twins, itself among them. Only one is ever served: the preferred, if it has text.
        self._twins = {joke.id: twins for twins in tellings.values() for joke in twins}
        served = (
            min(twins, key=lambda j: (not j.text, bool(j.twin))) for twins in tellings.values()
        )
        self._served = [joke for joke in served if joke.id in self._positions]
        self._hosts = {joke.guild for joke in self._served}
        self._stand_in = {
            twin.id: self._positions[joke.id]
            for joke in self._served
            for twin in self._twins[joke.id]
        }
        self._fitting = Recent[np.ndarray](length=1, keys=512)
        by_category = defaultdict(list)
        for joke in self._served:
            for category in joke.categories:
                by_category[category].append(joke.id)
        self.categories = {name: self.mask(ids) for name, ids in sorted(by_category.items())}

    def fitted(self, joke: str) -> bool:
        return joke in self._positions

    def mask(self, jokes: Iterable[str]) -> np.ndarray:
        """These jokes, each as the twin that is served."""
        mask = np.zeros(len(self._positions), dtype=bool)
        mask.put(self._served_as(jokes), True)
        return mask

    def without(self, mask: np.ndarray, jokes: Iterable[str]) -> np.ndarray:
        rest = mask.copy()
        rest.put(self._served_as(jokes), False)
        return rest

    def fitting(self, place: Place) -> np.ndarray:
        """The jokes that may be served in a place. Read-only: most places share one."""
        guild = place.guild if place.guild in self._hosts else None
        known = self._fitting[place.tier, guild, *place.overrides.items()]
        if not known:
            fit = self.mask(joke.id for joke in self._served if joke.fits(place))
            barred = [id for id, own in place.overrides.items() if not place.tier.admits(own)]
            known.append(self.without(fit, barred))  # which bars their twins too
            known[0].flags.writeable = False
        return known[0]

    def _served_as(self, jokes: Iterable[str]) -> list[int]:
        return [self._stand_in[joke] for joke in jokes if joke in self._stand_in]
