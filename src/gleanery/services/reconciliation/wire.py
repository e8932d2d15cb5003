"""Changes to a reconciliation as JSON: those to any annotation, and taking a candidate's answer."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from gleanery.core.forms.changes import Change
from gleanery.core.reconciliation.settling import Take
from gleanery.services.annotations.wire import (
    AddBranchIn,
    DeleteBranchIn,
    DuplicateBranchIn,
    OperationWire,
    SetAnswerIn,
    Wire,
)


class TakeIn(Wire):
    kind: Literal["take"]
    id: UUID = Field(description="Of a row of the comparison.")
    candidate: str | None = Field(
        description="Its letter. Null keeps the answer as it is, or leaves the branch out."
    )
    whole: bool = Field(False, description="Also every open difference within the branch.")
    replaces: list[UUID] = Field([], description="As for `set`.")
    seen: str | None = Field(
        None,
        description="The row's `version`. It is refused if a candidate has changed there since. "
        "Taking a branch that is left out needs it.",
    )

    def change(self) -> Take:
        return Take(self.id, self.candidate, self.whole, self.replaces, self.seen)


class ReconcilingIn(OperationWire):
    changes: list[
        Annotated[
            SetAnswerIn | AddBranchIn | DuplicateBranchIn | DeleteBranchIn | TakeIn,
            Field(discriminator="kind"),
        ]
    ]

    def parsed(self) -> list[Change | Take]:
        return [each.change() for each in self.changes]
