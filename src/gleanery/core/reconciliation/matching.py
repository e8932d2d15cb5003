"""Which of one annotation's branches are which of another's: by label and content, never order."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

_ALIKE = 0.5
# Any two words share some letters.
_ALIKE_LABELS = 0.6
_MOST_WEIGHT_OF_FACTS = 0.6


@dataclass(frozen=True, slots=True)
class Likeness:
    label: Hashable
    """Text that someone typed is compared loosely, and anything else exactly."""
    facts: frozenset[Hashable]
    """What is answered in the branch."""
    kind: Hashable = None
    """Branches of different kinds never match."""


def matches(left: Mapping[int, Likeness], right: Mapping[int, Likeness]) -> dict[int, int]:
    """For each on the right that has one, its partner on the left. The most alike pair first."""
    by_kind = defaultdict(list)
    for at, each in left.items():
        by_kind[each.kind].append(at)
    scored = [
        (-score, mine, theirs)
        for theirs, other in right.items()
        for mine in by_kind[other.kind]
        if (score := _score(left[mine], other)) >= _ALIKE or left[mine].label == other.label
    ]
    found: dict[int, int] = {}
    taken: set[int] = set()
    for _, mine, theirs in sorted(scored):
        if theirs not in found and mine not in taken:
            found[theirs] = mine
            taken.add(mine)
    return found


def _score(one: Likeness, other: Likeness) -> float:
    """From 0 to 1. The more there is in the branches, the less their labels count."""
    known = len(one.facts | other.facts)
    weight = min(known / (known + 2), _MOST_WEIGHT_OF_FACTS)
    shared = len(one.facts & other.facts) / known if known else 0
    return weight * shared + (1 - weight) * _label_score(one.label, other.label)


def _label_score(one: Hashable, other: Hashable) -> float:
    if one == other:
        return 1
    if not (isinstance(one, str) and isinstance(other, str)):
        return 0
    from rapidfuzz.fuzz import token_sort_ratio  # noqa: PLC0415

    ratio = token_sort_ratio(one[:200], other[:200]) / 100
    if ratio >= _ALIKE_LABELS:
        return ratio
    shorter, longer = sorted((set(one.split()), set(other.split())), key=len)
    # People often differ only in how fully they name a thing: "Drug" and "Drug group".
    return _ALIKE_LABELS if shorter and shorter <= longer else 0
