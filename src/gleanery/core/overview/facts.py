"""What the guidance knows of a review, as one member may see it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class StageFacts:
    id: int
    people: int
    """How many different members each study needs."""
    pool: int = 0
    unfinished: int = 0
    """Studies that lack decisions or annotations."""
    yours: int = 0
    """Studies that the member can work on now."""
    disputed: int = 0
    """Conflicts, or studies to reconcile."""
    you_reconcile: bool = False
    has_reconciler: bool = True
    piloting: bool = False
    stalled: bool = False

    @property
    def is_finished(self) -> bool:
        return self.pool > 0 and not (self.unfinished or self.disputed)


@dataclass(frozen=True, slots=True, kw_only=True)
class ScreeningFacts(StageFacts):
    included: int = 0
    you_began: bool = False
    has_criteria: bool = True
    reads_reports: bool = False
    """It is the full-text stage, or comes after it."""
    lacks_pdfs: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class AnnotationFacts(StageFacts):
    has_questions: bool = True
    proposals: int = 0
    """Proposed exclusions that the member may decide."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Facts:
    is_admin: bool = True
    archived: bool = False
    studies: int = 0
    importing: bool = False
    failed_searches: int = 0
    matching: bool = False
    unmatched: bool = False
    doubtful: int | None = 0
    """None if there are more than are counted."""
    members: int = 1
    invited: int = 0
    screening: tuple[ScreeningFacts, ...] = ()
    annotation: tuple[AnnotationFacts, ...] = ()
