"""Records in; the groups that are certainly one publication, and the doubtful pairs, out."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from tempfile import TemporaryFile

from gleanery.core.citations.record import Record
from gleanery.core.duplicates.candidates import candidate_pairs
from gleanery.core.duplicates.contradictions import contradicted
from gleanery.core.duplicates.doubts import doubtful, reasons
from gleanery.core.duplicates.grouping import Groups
from gleanery.core.duplicates.pair import Pair
from gleanery.core.duplicates.profile import Profile, profile_of
from gleanery.core.duplicates.proofs import Proof, prove
from gleanery.core.duplicates.shelf import Shelved


@dataclass(frozen=True, slots=True)
class DoubtfulPair:
    """The two most alike records of two groups that a person should compare."""

    first: int
    second: int
    score: float
    """From 0 to 1, higher for more alike. Not a probability."""
    reasons: tuple[str, ...]
    """Sentences, with any warning first."""


@dataclass(frozen=True, slots=True)
class Duplicates:
    """Records are named by their position in the input, from 0."""

    groups: tuple[tuple[int, ...], ...]
    """Every group of two or more, those given as known included."""
    doubtful: tuple[DoubtfulPair, ...]
    """Highest score first, and at most one for any two groups."""


def find_duplicates(
    records: Iterable[Record],
    *,
    known_distinct: Iterable[tuple[int, int]] = (),
    known_groups: Iterable[Collection[int]] = (),
) -> Duplicates:
    """`records` is read once and not kept. The other arguments hold positions in it.

    A known group is never split. The groups of a distinct pair are neither joined nor queued,
    unless the known groups already join them.
    """
    distinct = list(known_distinct)
    known = [list(group) for group in known_groups]
    with TemporaryFile(prefix="gleanery-") as shelf:
        profiles = (profile_of(record, partial(Shelved, shelf)) for record in records)
        return _match(_Copies(profiles, known, {*chain.from_iterable(distinct)}), known, distinct)


def _match(
    copies: "_Copies", known: list[list[int]], distinct: list[tuple[int, int]]
) -> Duplicates:
    profiles = copies.profiles
    apart = {_ordered(copies.of_position[a], copies.of_position[b]) for a, b in distinct}
    proven, doubts = _judge(profiles)
    matched = {*chain.from_iterable(proven.values())}

    @cache
    def contradict(a: int, b: int) -> bool:
        pair = _ordered(a, b)
        return pair in apart or (
            pair not in matched and contradicted(Pair(profiles[a], profiles[b]))
        )

    groups = Groups(len(profiles), contradict)
    for group in known:
        groups.join(copies.of_position[position] for position in group)
    for proof in Proof:
        groups.join_where_safe(proven[proof])

    firsts = array("i", [-1]) * len(profiles)
    others: defaultdict[int, list[int]] = defaultdict(list)
    for position, index in enumerate(copies.of_position):
        if firsts[name := groups.names[index]] < 0:
            firsts[name] = position
        else:
            others[firsts[name]].append(position)
    queue = _queue(copies, groups, matched | doubts, apart)
    return Duplicates(
        tuple((first, *others[first]) for first in sorted(others)),
        tuple(sorted(queue, key=lambda pair: -pair.score)),
    )


class _Copies:
    """Exact copies stand as one profile, so that thousands of them cost no comparisons."""

    def __init__(
        self, profiles: Iterable[Profile], known: list[list[int]], constrained: set[int]
    ) -> None:
        self.profiles: list[Profile] = []
        self.first_position, self.of_position = array("i"), array("i")
        owners = {position: number for number, group in enumerate(known) for position in group}
        seen: dict[Profile | tuple[Profile, int], int] = {}
        for position, profile in enumerate(profiles):
            owner = owners.get(position)
            index = fresh = len(self.profiles)
            if position not in constrained:
                index = seen.setdefault(profile if owner is None else (profile, owner), fresh)
                # Two bare records titled "Editorial" are alike without being one publication.
                if index != fresh and owner is None and not prove(Pair(profile, profile)):
                    index = fresh
            if index == fresh:
                self.profiles.append(profile)
                self.first_position.append(position)
            self.of_position.append(index)


def _judge(
    profiles: list[Profile],
) -> tuple[dict[Proof, list[tuple[int, int]]], set[tuple[int, int]]]:
    proven: dict[Proof, list[tuple[int, int]]] = {proof: [] for proof in Proof}
    doubts = set()
    pairs, sampled = candidate_pairs(profiles)
    # In order, so that a record's abstract is split into words once for all its pairs.
    for a, b in sorted(pairs):
        pair = Pair(profiles[a], profiles[b])
        if proof := prove(pair):
            proven[proof].append((a, b))
        elif doubtful(pair):
            doubts.add((a, b))
    doubts.update((a, b) for a, b in sampled if prove(Pair(profiles[a], profiles[b])))
    return proven, doubts


def _queue(
    copies: _Copies, groups: Groups, pairs: set[tuple[int, int]], apart: set[tuple[int, int]]
) -> Iterator[DoubtfulPair]:
    """In an order, and by a choice of records, that rest on content alone."""
    profiles, names = copies.profiles, groups.names
    settled = {_ordered(names[a], names[b]) for a, b in apart}
    unmerged = [pair for pair in pairs if names[pair[0]] != names[pair[1]]]
    unmerged.sort(key=lambda pair: (sorted(profiles[index] for index in pair), pair))
    best: dict[tuple[int, int], DoubtfulPair] = {}
    for a, b in unmerged:
        between = _ordered(names[a], names[b])
        if between in settled:
            continue
        pair = Pair(profiles[a], profiles[b])
        score = pair.evidence.score()
        if between not in best or score > best[between].score:
            first, second = copies.first_position[a], copies.first_position[b]
            best[between] = DoubtfulPair(first, second, score, reasons(pair))
    return iter(best.values())


def _ordered(a: int, b: int) -> tuple[int, int]:
    return (a, b) if a < b else (b, a)
