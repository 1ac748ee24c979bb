"""Short memories of many members or channels, in bounded space."""

from collections import OrderedDict, deque
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """The last `length` items under each of the last `keys` keys to be used."""

    def __init__(self, length: int, keys: int = 5000) -> None:
        self._length, self._keys = length, keys
        self._items: OrderedDict[Hashable, deque[T]] = OrderedDict()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._items

    def __getitem__(self, key: Hashable) -> deque[T]:
        if key in self._items:
            self._items.move_to_end(key)
        else:
            self._items[key] = deque(maxlen=self._length)
            if len(self._items) > self._keys:
                self._items.popitem(last=False)
        return self._items[key]
