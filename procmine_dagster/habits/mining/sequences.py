"""Find runs of steps that follow each other far more often than chance, in streams of anything hashable.

Neighbouring symbols that belong together are fused, round after round, as in byte-pair encoding, so each round is one
pass over the streams. The fused patterns are then matched again with room for an interruption.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from scipy.special import bdtrc

MAX_STEPS = 12
_ROUNDS = 8
_CONFIDENCE = 0.3
# Steps that hardly occur apart need no test. In a history of little else the test has no power, so less will do.
_ALWAYS, _USUALLY, _SHORT = 0.9, 2 / 3, 10
_CHANCE = 0.002
_MAX_INTERRUPTIONS = 2

Pattern = tuple[int, ...]
Place = tuple[int, tuple[int, ...]]  # a stream's number, and the positions of the steps in it


def find_sequences(streams: Sequence[Sequence[int]], min_count: int) -> dict[Pattern, list[Place]]:
    """Each pattern of two or more symbols with its occurrences. No position belongs to two of them."""
    fused: list[list[Pattern]] = [[(symbol,) for symbol in stream] for stream in streams]
    for _ in range(_ROUNDS):
        pairs = _pairs_to_fuse(fused, min_count)
        if not pairs:
            break
        fused = [_fuse(stream, pairs) for stream in fused]
    counts = Counter(pattern for stream in fused for pattern in stream if len(pattern) > 1)
    patterns = sorted((p for p, count in counts.items() if count >= min_count), key=lambda p: (-len(p), -counts[p]))
    return _match(streams, patterns, min_count)


def _pairs_to_fuse(streams: list[list[Pattern]], min_count: int) -> set[tuple[Pattern, Pattern]]:
    singles = Counter(pattern for stream in streams for pattern in stream)
    pairs = Counter(pair for stream in streams for pair in pairwise(stream))
    total = singles.total()
    ranked = []
    for (first, second), count in pairs.items():
        if count < min_count or first == second or len(first) + len(second) > MAX_STEPS:
            continue
        rarer, commoner = sorted((singles[first], singles[second]))
        is_significant = count >= _CONFIDENCE * rarer and (
            count >= (_USUALLY if total < _SHORT * commoner else _ALWAYS) * commoner
            or bdtrc(count - 1, rarer, commoner / total) < _CHANCE / len(singles)
        )
        if is_significant:
            ranked.append((count / commoner, count, first, second))
    # Each round joins a symbol to its strongest partner only, so one run's end is not joined to the next's start.
    chosen, taken = set(), set[Pattern]()
    strongest: dict[Pattern, float] = {}
    for strength, _, first, second in sorted(ranked, key=lambda pair: (-pair[0], -pair[1])):
        is_weaker = any(strength < 0.5 * strongest.setdefault(side, strength) for side in (first, second))
        if taken.isdisjoint((first, second)) and not is_weaker:
            chosen.add((first, second))
            taken.update((first, second))
    return chosen


def _fuse(stream: list[Pattern], pairs: set[tuple[Pattern, Pattern]]) -> list[Pattern]:
    fused: list[Pattern] = []
    for pattern in stream:
        if fused and (fused[-1], pattern) in pairs:
            fused[-1] += pattern
        else:
            fused.append(pattern)
    return fused


def _match(streams: Sequence[Sequence[int]], patterns: list[Pattern], min_count: int) -> dict[Pattern, list[Place]]:
    places: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, stream in enumerate(streams):
        for position, symbol in enumerate(stream):
            places[symbol].append((number, position))
    claimed: set[tuple[int, int]] = set()
    found: dict[Pattern, list[Place]] = {}
    for pattern in patterns:
        matches: list[Place] = []
        taken: set[tuple[int, int]] = set()
        inside_longer = 0
        for number, start in places[pattern[0]]:
            positions = _walk(streams[number], start, pattern)
            steps = {(number, position) for position in positions}
            if not claimed.isdisjoint(steps):
                inside_longer += 1
            elif steps and taken.isdisjoint(steps):
                matches.append((number, positions))
                taken |= steps
        # A few stray pieces of a longer routine are runs that were broken off, not a routine of their own.
        if len(matches) >= max(min_count, 0.25 * inside_longer):
            found[pattern] = matches
            claimed |= taken
    return found


def _walk(stream: Sequence[int], start: int, pattern: Pattern) -> tuple[int, ...]:
    """The positions of the pattern's steps from `start`, or none. Two steps with something between are too little."""
    positions, spare = [start], min(_MAX_INTERRUPTIONS, len(pattern) - 2)
    for symbol in pattern[1:]:
        position = positions[-1] + 1
        while position < len(stream) and stream[position] != symbol and stream[position] != pattern[0] and spare:
            position, spare = position + 1, spare - 1
        if position >= len(stream) or stream[position] != symbol:
            return ()
        positions.append(position)
    return tuple(positions)
