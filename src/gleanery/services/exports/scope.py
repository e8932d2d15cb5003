"""What an export is to hold, and what its tables share while they are read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from uuid import UUID

from django.db.models import F, QuerySet

from gleanery.core.citations.record import Record
from gleanery.core.errors import Code, Refusal
from gleanery.core.exports.layouts import Versions
from gleanery.core.forms.definitions import Definition, from_stored
from gleanery.core.forms.tree import QuestionTree
from gleanery.models.forms.questions import QuestionVersion
from gleanery.models.projects import Member
from gleanery.models.stages import Stage, StageKind
from gleanery.models.studies import Search, Study
from gleanery.services.exports.people import Naming, People
from gleanery.services.investigations.lookup import investigations_in
from gleanery.services.questions.lookup import Questions, read_questions
from gleanery.services.stages.lookup import stage_of, stages_of
from gleanery.services.studies.lookup import published_searches
from gleanery.services.studies.records import COLUMNS, record_of
from gleanery.services.studies.selection import Selection, selected


class Which(StrEnum):
    FINAL = "final"
    ALL = "all"


@dataclass(frozen=True, slots=True)
class Options:
    selection: Selection = field(default_factory=Selection)
    stage_ids: Sequence[int] = ()
    """Without any: the selection's stage for work of its kind, and otherwise every stage."""
    annotations: Which | None = None
    """Without it: the final ones for an admin, and all their own for anyone else."""
    reviewers: Naming = Naming.NAMED
    inactive: bool = False
    bibliographic: bool = False
    """In the SyRF layout, the study's record follows its id."""


@dataclass(frozen=True, slots=True)
class Cited:
    number: int
    title: str
    doi: str
    search: Search
    record: Record | None


def checked_studies(actor: Member, options: Options) -> QuerySet[Study]:
    """Refuses what the member may not ask for, while a refusal can still be sent."""
    for stage_id in options.stage_ids:
        stage_of(actor, stage_id)
    if options.annotations is Which.FINAL and not actor.is_admin:
        detail = "Only the project's admins can export final annotations: they are others' work."
        raise Refusal(Code.FORBIDDEN, detail, field="annotations")
    return selected(actor, options.selection)


class Scope:
    """Everything is read through `database`, and only when a table needs it."""

    def __init__(
        self, actor: Member, options: Options, studies: QuerySet[Study], database: str
    ) -> None:
        self.actor, self.options, self.database = actor, options, database
        self.studies = studies.using(database)
        self.only_final = actor.is_admin and options.annotations is not Which.ALL

    @cached_property
    def all_stages(self) -> list[Stage]:
        chosen = self.options.stage_ids
        return [
            s for s in stages_of(self.actor).using(self.database) if s.pk in chosen or not chosen
        ]

    def stages(self, kind: StageKind) -> list[Stage]:
        stages = [each for each in self.all_stages if each.kind == kind]
        selecting = [each for each in stages if each.pk == self.options.selection.stage_id]
        return selecting if selecting and not self.options.stage_ids else stages

    @cached_property
    def people(self) -> People:
        return People(self.actor.project_id, self.options.reviewers, self.database)

    @cached_property
    def questions(self) -> Questions:
        return read_questions(self.actor.project_id, using=self.database)

    @cached_property
    def form(self) -> QuestionTree:
        """What any of the exported stages asks."""
        asked = (self.questions.assigned_to(s.pk) for s in self.stages(StageKind.ANNOTATION))
        return self.questions.tree.form(frozenset().union(*asked))

    @cached_property
    def versions(self) -> Versions:
        stored = QuestionVersion.objects.using(self.database).order_by("number")
        versions: dict[UUID, dict[int, Definition]] = defaultdict(dict)
        for question_id, number, definition in stored.filter(
            question__project=self.actor.project_id
        ).values_list("question", "number", "definition"):
            versions[question_id][number] = from_stored(definition)
        return dict(versions)

    @cached_property
    def _searches(self) -> dict[int, Search]:
        return published_searches(self.actor.project_id).using(self.database).in_bulk()

    @cached_property
    def has_merges(self) -> bool:
        return any(each.merged_count for each in self._searches.values())

    @cached_property
    def _investigations(self) -> dict[int, tuple[int, ...]]:
        return investigations_in(self.actor.project_id, self.database)

    def investigation_of(self, number: int) -> int:
        return self._investigations.get(number, (number,))[0]

    def cited(self, study_ids: Iterable[int]) -> dict[int, Cited]:
        whole = [f"citation__{c}" for c in COLUMNS] if self.options.bibliographic else []
        rows = Study.objects.using(self.database).filter(pk__in=study_ids)
        return {
            pk: Cited(number, title, doi, self._searches[search], record_of(rest) if rest else None)
            for pk, number, search, title, doi, *rest in rows.values_list(
                "pk", "number", "search", F("citation__title"), F("citation__doi"), *whole
            )
        }
