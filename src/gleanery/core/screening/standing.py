"""Where one study stands in one stage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gleanery.core.screening.earmarks import UNMARKED, Earmark
from gleanery.core.screening.rule import Rule, Status, Verdict


@dataclass(frozen=True, slots=True)
class Standing:
    """`verdicts` holds each member's decision, by member id."""

    in_pool: bool
    status: Status
    verdicts: Mapping[int, Verdict]
    ruling: Verdict | None = None
    earmark: Earmark = UNMARKED
    closed: bool = False
    """While nobody has begun it, it is not screened."""
    reason_ids: Sequence[int | None] = ()
    """Of the decisions."""
    ruled_reason_id: int | None = None

    @property
    def is_held(self) -> bool:
        return self.earmark.holds(self.verdicts)

    def under(self, rule: Rule) -> "Standing":
        """With the status that the rule gives it."""
        status = rule.status(*votes_in(self.verdicts), self.ruling, held=self.is_held)
        return replace(self, status=status)

    @property
    def feeds_later_stages(self) -> bool:
        return self.in_pool and self.status is Status.INCLUDED


def votes_in(verdicts: Mapping[int, Verdict]) -> tuple[int, int]:
    """The includes, and the excludes."""
    includes = sum(verdict is Verdict.INCLUDE for verdict in verdicts.values())
    return includes, len(verdicts) - includes
