"""One answer or branch as each candidate has it, and as the reconciliation does."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from uuid import UUID

from gleanery.core.forms.sheet import AnswerNode, Hindrance
from gleanery.core.forms.tree import QuestionNode


def letter(position: int) -> str:
    """A to Z, then AA."""
    before, last = divmod(position, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


@dataclass(frozen=True, slots=True)
class Side:
    answer: AnswerNode | None = None
    """Blank if the question was asked and left. None if it was not asked, or has no such branch."""
    hindrance: Hindrance | None = None
    is_asked: bool = True
    """False where it is hidden, or within a branch that this candidate lacks."""


@dataclass(eq=False, slots=True)
class Row:
    question: QuestionNode
    parent: "Row | None"
    sides: list[Side]
    own: AnswerNode | None = None
    """None for a branch that the reconciliation does not have, and for all that is in one."""
    was_deleted: bool = False
    children: list["Row"] = field(default_factory=list)

    @property
    def id(self) -> UUID:
        return self.own.id if self.own else self.sources[0].id

    @property
    def sources(self) -> list[AnswerNode]:
        return [side.answer for side in self.sides if side.answer]

    @property
    def is_branch(self) -> bool:
        return self.question.definition.repeats

    @property
    def branch_above(self) -> UUID | None:
        return next((each.id for each in self.ancestors() if each.is_branch), None)

    @property
    def address(self) -> UUID | None:
        """The branch that, with the question, names where in the form it shows."""
        return self.id if self.is_branch and self.own else self.branch_above

    def ancestors(self) -> Iterator["Row"]:
        """Nearest first."""
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def whole(self) -> Iterator["Row"]:
        """Itself and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.whole()


@dataclass(slots=True)
class Decisions:
    """What the reconciler has decided that the answers themselves cannot show."""

    pairs: dict[UUID, UUID] = field(default_factory=dict)
    """For a candidate's branch, the id of its row. One that is not here is matched afresh."""
    settled: set[UUID] = field(default_factory=set)
    """Answers that are to stay as they are, and candidates' branches that are left out."""
    remarks: dict[UUID, UUID] = field(default_factory=dict)
    """For an answer on which nobody has decided, the revision that only commented on it."""
