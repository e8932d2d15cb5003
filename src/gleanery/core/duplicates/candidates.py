"""Choosing the pairs worth comparing, in time that grows only with the number of records."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise

from gleanery.core.duplicates.profile import Profile
from gleanery.core.duplicates.titles import may_be_alike

Key = Callable[[Profile], Hashable]

_LARGEST_BLOCK = 24
_TITLE_END = 24
_HEAPS = 31

# Records that share one of these are compared whatever their titles.
_FIRM_KEYS: tuple[Key, ...] = (
    lambda p: p.doi,
    lambda p: p.pmid,
    lambda p: p.title.letters,
    lambda p: p.surname and p.pages.first and (p.surname, p.pages.first, p.volume or p.year),
    lambda p: str(p.abstract)[:100],
)
_LOOSE_KEYS: tuple[Key, ...] = (
    lambda p: p.title.letters[:_TITLE_END],
    lambda p: p.title.letters[-_TITLE_END:],
    lambda p: p.volume and p.pages.first and (p.volume, p.pages.first),
    lambda p: p.surname and p.year and (p.surname, p.year),
)
_SPLITS: tuple[Key, ...] = (
    lambda p: p.surname,
    lambda p: p.pages.first and (p.pages.first, p.volume),
    lambda p: p.title.letters,
    lambda p: p.year,
)


def candidate_pairs(
    profiles: Sequence[Profile],
) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
    """The pairs to judge, and a sample from crowds too alike to split, which are never certain.

    Each pair has its lower index first.
    """
    pairs: set[tuple[int, int]] = set()
    sampled: set[tuple[int, int]] = set()
    for key in (*_FIRM_KEYS, *_LOOSE_KEYS):
        firm = key in _FIRM_KEYS
        for whole in _blocks(profiles, range(len(profiles)), key):
            for block in _split(profiles, whole, _SPLITS if firm else ()):
                if len(block) <= _LARGEST_BLOCK:
                    pairs.update(
                        (a, b)
                        for a, b in combinations(block, 2)
                        if _worth_judging(profiles[a], profiles[b], firm)
                    )
                elif firm:
                    neighbours = pairwise(sorted(block, key=profiles.__getitem__))
                    sampled.update((min(p), max(p)) for p in neighbours)
    return pairs, sampled - pairs


def _blocks(profiles: Sequence[Profile], indices: Iterable[int], key: Key) -> Iterator[list[int]]:
    """By hash, in arrays, to take little room. A chance collision would only cost a comparison."""
    heaps = defaultdict[int, "array[int]"](partial(array, "q"))
    for index in indices:
        if value := key(profiles[index]):
            mark = hash(value)
            heaps[mark % _HEAPS].extend((mark, index))
    for heap in heaps.values():
        blocks = defaultdict(list)
        for mark, index in zip(heap[::2], heap[1::2], strict=True):
            blocks[mark].append(index)
        yield from (block for block in blocks.values() if len(block) > 1)


def _split(
    profiles: Sequence[Profile], block: list[int], splits: tuple[Key, ...]
) -> Iterator[list[int]]:
    """Any field may be missing or wrong, so a crowd is split by each in turn."""
    if len(block) <= _LARGEST_BLOCK or not splits:
        yield block
        return
    rest = splits[1:]
    for part in _blocks(profiles, block, splits[0]):
        yield from _split(profiles, part, rest)
        if len(part) == len(block):
            return
    if rest:
        yield from _split(profiles, block, rest)


def _worth_judging(a: Profile, b: Profile, firm: bool) -> bool:
    """Spares the full comparison where it could give neither a match nor a doubt."""
    if (a.doi and a.doi == b.doi) or (a.pmid and a.pmid == b.pmid):
        return True
    if not a.pages.first or (a.pages.first != b.pages.first and a.pages.last != b.pages.last):
        differences = (
            bool(a.doi and b.doi)
            + bool(a.volume and b.volume and a.volume != b.volume)
            + bool(a.year and b.year and abs(a.year - b.year) > 1)
            + (a.pages.first > 1 and b.pages.first > 1)
        )
        if differences >= 2:
            return False
    return firm or may_be_alike(a.title, b.title)
