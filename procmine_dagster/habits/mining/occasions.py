"""Tell separate occasions from repeats on the same one, with or without times."""

from collections import Counter
from collections.abc import Iterable, Sequence

from procmine_dagster.habits.model import LONGEST_TYPED
from procmine_dagster.habits.sources.model import Event

_OCCASION_SECONDS = 4 * 3600
# An occasion also ends after this many entries, so that a history counts much the same with times as without.
_OCCASION_ENTRIES = {"request": 20, "command": 50, "tool": 200}
_ROOM = 3  # occasions that a history must hold before a habit in just one is called a burst


class Occasions:
    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events
        counts: Counter[str] = Counter()
        self._places = [counts.update([event.kind]) or counts[event.kind] for event in events]
        self._occasions = {
            kind: max(self.numbers(place for place, event in enumerate(events) if event.kind == kind), default=0)
            for kind in _OCCASION_ENTRIES
        }

    def numbers(self, positions: Iterable[int]) -> list[int]:
        """The occasion of each event, from 1. A new conversation starts one; a new terminal does not."""
        numbers: list[int] = []
        start = 0
        for position in positions:
            is_new = not numbers or self._is_apart(start, position)
            numbers.append((numbers[-1] if numbers else 0) + is_new)
            start = position if is_new else start
        return numbers

    def _is_apart(self, start: int, position: int) -> bool:
        first, event = self._events[start], self._events[position]
        is_timed = first.at and event.at and first.at != event.at
        # A long prompt pasted unchanged into a new conversation, on the same occasion, starts the same work over.
        is_restart = event.kind == "request" and len(event.text) > LONGEST_TYPED and event.text == first.text
        if first.session != event.session and not is_restart and (event.kind != "command" or not is_timed):
            return True
        if is_timed and abs((event.at or 0) - (first.at or 0)) >= _OCCASION_SECONDS:
            return True
        return self._places[position] - self._places[start] >= _OCCASION_ENTRIES[event.kind]

    def is_burst(self, positions: Sequence[int]) -> bool:
        """Whether it all fell on one occasion, as retries and debugging do, in a history that has several."""
        return self._occasions[self._events[positions[0]].kind] >= _ROOM and self.numbers(positions)[-1] == 1
