"""The controls of treated cohorts: listing them for an admin, and confirming them."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS

from gleanery.core.errors import Code, Refusal
from gleanery.core.exports.layouts import built_in
from gleanery.core.exports.pairing import Choice, Pair, Pairing, pairs_in
from gleanery.core.exports.units import Units
from gleanery.core.outcomes.questions import NUMBERS
from gleanery.core.roles import Right
from gleanery.models.exports import ControlChoice
from gleanery.models.forms.annotations import Annotation
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.access import changing, require
from gleanery.services.events import record
from gleanery.services.exports.annotations import annotated, filled
from gleanery.services.exports.scope import Cited, Options, Scope, checked_studies
from gleanery.services.paging import Page, Paging
from gleanery.services.snapshots import snapshot

_READ_AHEAD = 50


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


def list_pairs(actor: Member, paging: Paging, *, unconfirmed: bool = False) -> Page[StudyPairs]:
    """A study's pairs are worked out from its answers, so it reads only a little way ahead."""
    require(actor, Right.MANAGE)
    items: list[StudyPairs] = []
    total, window = 0, paging.window
    with (
        snapshot() as database,
        closing(_study_pairs(_scope(actor, database), unconfirmed)) as rest,
    ):
        for each in rest:
            if total == window.stop + _READ_AHEAD:
                return Page(items, None, paging.page, paging.page_size)
            if window.start <= total < window.stop:
                items.append(each)
            total += 1
    return Page(items, total, paging.page, paging.page_size)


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


def _study_pairs(scope: Scope, unconfirmed: bool) -> Generator[StudyPairs, None, None]:
    for each in annotated(scope):
        if each.annotation and each.stage.data_extraction:
            units, pairs = _read(scope, each.annotation)
            pairs = [p for p in pairs if not unconfirmed or p.pairing is Pairing.UNCONFIRMED]
            if pairs:
                yield StudyPairs(each.study, each.stage, units, pairs)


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
