"""The controls of treated cohorts: listing them for an admin, and confirming them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet

from gleanery.core import limits
from gleanery.core.batching import batched
from gleanery.core.errors import Code, Refusal
from gleanery.core.exports.layouts import built_in
from gleanery.core.exports.pairing import Choice, Pair, Pairing, pairs_in
from gleanery.core.exports.units import Units
from gleanery.core.outcomes.questions import NUMBERS, SERIES
from gleanery.core.roles import Right
from gleanery.models.exports import ControlChoice
from gleanery.models.forms.annotations import Annotation, Answer
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage, StageKind
from gleanery.services.access import changing, require
from gleanery.services.calculations.asking import Kind
from gleanery.services.events import record
from gleanery.services.exports.annotations import filled
from gleanery.services.exports.scope import Cited, Options, Scope, checked_studies
from gleanery.services.paging import Page, Paging, page_of
from gleanery.services.questions.lookup import questions_of
from gleanery.services.reconciliation.finals import resolved
from gleanery.services.snapshots import snapshot
from gleanery.services.studies.lookup import is_present

_ROWS_OF_A_SERIES = 100


@dataclass(frozen=True, slots=True)
class StudyPairs:
    """Those of one study's final annotation in one stage."""

    study: Cited
    stage: Stage
    units: Units
    pairs: Sequence[Pair]

    @property
    def annotation_id(self) -> UUID:
        return self.units.sheet.id


@dataclass(frozen=True, slots=True)
class Confirmation:
    pair_id: UUID
    control_id: UUID | None
    """The series of one of the pair's other cohorts, or None for no comparison."""
    version: str


@dataclass(frozen=True, slots=True)
class Paired:
    """Where to find a study that had pairs."""

    stage_id: int
    entry_id: int
    is_in_doubt: bool


def find_paired(actor: Member) -> list[Paired]:
    """By stage and study. It reads only the annotations that have outcome data."""
    with snapshot() as database:
        scope = _scope(actor, database)
        places = _series(actor).using(database).order_by("annotation__entry__study__number")
        rows = places.values_list("annotation__stage", "annotation__entry").distinct()
        return [
            Paired(each.stage.pk, entry_id, bool(_in_doubt(each.pairs)))
            for entry_id, each in _study_pairs(scope, list(rows))
            if each.pairs
        ]


def _size(actor: Member) -> int:
    require(actor, Right.MANAGE)
    enough = limits.CALCULATION_ROWS_IN_A_REQUEST // _ROWS_OF_A_SERIES + 1
    return _series(actor)[:enough].count() * _ROWS_OF_A_SERIES


PAIRED = Kind(find_paired, _size)


def list_pairs(
    actor: Member, paired: Sequence[Paired], paging: Paging, *, unconfirmed: bool = False
) -> Page[StudyPairs]:
    """Their pairs as they are now. A study that has none left keeps its place, and is not shown."""
    require(actor, Right.MANAGE)
    page = page_of([each for each in paired if each.is_in_doubt or not unconfirmed], paging)
    with snapshot() as database:
        places = [(each.stage_id, each.entry_id) for each in page.items]
        found = [each for _, each in _study_pairs(_scope(actor, database), places)]
    if unconfirmed:
        found = [replace(each, pairs=_in_doubt(each.pairs)) for each in found]
    return page.holding([each for each in found if each.pairs])


def confirm_pairs(actor: Member, annotation_id: UUID, confirmed: Sequence[Confirmation]) -> None:
    """All of them or none. One that is as asked already is left alone, so a retry is harmless."""
    with changing(actor, Right.MANAGE):
        annotations = Annotation.objects.filter(stage__project=actor.project_id, pk=annotation_id)
        annotation = annotations.select_related("entry").first()
        if annotation is None:
            raise Refusal(Code.NOT_FOUND, "This project has no such annotation.")
        pairs = {each.id: each for each in _read(_scope(actor, DEFAULT_DB_ALIAS), annotation)[1]}
        if len({each.pair_id for each in confirmed}) < len(confirmed):
            raise Refusal(Code.INVALID_INPUT, "Name each pair once.", field="pairs")

        for each in confirmed:
            pair = pairs.get(each.pair_id)
            if pair and pair.choice == Choice(each.control_id, pair.basis):
                continue
            if pair is None or pair.version != each.version:
                detail = (
                    "This study's cohorts or controls were changed after you opened them. "
                    "Nothing was saved. Look at them again."
                )
                raise Refusal(Code.STALE_WRITE, detail)
            if each.control_id not in (None, *(other.series.id for other in pair.others)):
                detail = "A control is another cohort of the experiment, with data on the outcome."
                raise Refusal(Code.INVALID_INPUT, detail, field="control_id")
            _store(actor, annotation, pair, each.control_id)


def choices_in(annotation_id: UUID, database: str) -> dict[UUID, Choice]:
    rows = ControlChoice.objects.using(database).filter(annotation=annotation_id)
    return {each.series_id: Choice(each.control_id, each.basis) for each in rows}


def bases_in(actor: Member, annotation_id: UUID, database: str) -> dict[UUID, str]:
    """For each treated series, the basis on which a choice of its control holds now."""
    annotation = Annotation.objects.using(database).get(pk=annotation_id)
    return {each.id: each.basis for each in _read(_scope(actor, database), annotation)[1]}


def _scope(actor: Member, database: str) -> Scope:
    return Scope(actor, Options(), checked_studies(actor, Options()), database)


def _series(actor: Member) -> QuerySet[Answer]:
    asked = [each.id for each in questions_of(actor).tree if each.system == SERIES]
    return Answer.objects.filter(question__in=asked)


def _study_pairs(
    scope: Scope, places: Sequence[tuple[int, int]]
) -> Iterator[tuple[int, StudyPairs]]:
    """For each stage and entry id that has a final annotation, by stage and then as given."""
    entries = PoolEntry.objects.using(scope.database).filter(is_present("study"), in_pool=True)
    for stage in (each for each in scope.stages(StageKind.ANNOTATION) if each.data_extraction):
        for batch in batched(pk for stage_id, pk in places if stage_id == stage.pk):
            rows = resolved(entries.filter(pk__in=batch), stage.annotations_wanted)
            final_ids = [pk for pk in rows.values_list("final_id", flat=True) if pk]
            stored = Annotation.objects.using(scope.database).select_related("entry")
            finals = {each.entry_id: each for each in stored.filter(pk__in=final_ids)}
            cited = scope.cited(each.entry.study_id for each in finals.values())
            for final in filter(None, map(finals.get, batch)):
                study = cited[final.entry.study_id]
                yield final.entry_id, StudyPairs(study, stage, *_read(scope, final))


def _in_doubt(pairs: Sequence[Pair]) -> list[Pair]:
    return [each for each in pairs if each.pairing is Pairing.UNCONFIRMED]


def _read(scope: Scope, annotation: Annotation) -> tuple[Units, list[Pair]]:
    design = [q.id for alias, q in built_in(scope.questions.tree).items() if alias not in NUMBERS]
    units = Units(filled(scope, annotation, design))
    return units, list(pairs_in(units, choices_in(annotation.pk, scope.database)))


def _store(actor: Member, annotation: Annotation, pair: Pair, control_id: UUID | None) -> None:
    ControlChoice.objects.update_or_create(
        series_id=pair.id,
        defaults={"annotation": annotation, "control_id": control_id, "basis": pair.basis},
    )
    before = pair.control.series.id if pair.control else None
    record(
        actor,
        "comparison.confirmed",
        {
            "annotation": str(annotation.pk),
            "series": str(pair.id),
            "before": before and str(before),
            "after": control_id and str(control_id),
        },
        stage_id=annotation.stage_id,
        study_id=annotation.entry.study_id,
    )
