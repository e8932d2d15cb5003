"""The tables of answers, links, outcome data and comparisons, and of the studies still pending."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import cast

from gleanery.core.batching import batched
from gleanery.core.exports.comparisons import comparisons
from gleanery.core.exports.layouts import Layout, asks_outcome_data
from gleanery.core.exports.links import link_tables
from gleanery.core.exports.long_answers import long_answers
from gleanery.core.exports.outcome_data import outcome_data
from gleanery.core.exports.pairing import Contrast
from gleanery.core.exports.tables import IN_POOL, INVESTIGATION, STUDY_IN_STAGE, Column, Kind, Table
from gleanery.core.exports.wide_answers import wide_answers
from gleanery.core.spreadsheets.cells import Row
from gleanery.models.projects import Member
from gleanery.models.stages import Stage, StageKind
from gleanery.services.exports.annotations import Annotated, annotated, begun_in, filled
from gleanery.services.exports.pairs import choices_in
from gleanery.services.exports.scope import Scope
from gleanery.services.reconciliation.finals import State
from gleanery.services.reconciliation.queue import queue_counts
from gleanery.services.stages.lookup import stages_of
from gleanery.services.stages.pools import pool_of

_NOT_BEGUN = "not_begun"
_STATE = Column(
    "study_status",
    "Where the study stands in the stage. A row with no annotation_id only stands in for a study "
    "that has no final annotation yet.",
    values=(
        (State.SINGLE, "Its one annotation is final"),
        (State.RECONCILED, "Its reconciliation is final"),
        (State.FLAGGED, "Its reconciliation is final, but a candidate has changed since"),
        (State.AWAITING, "It awaits reconciliation"),
        (State.ANNOTATING, "It has too few completed annotations"),
        (_NOT_BEGUN, "Nobody has begun it; only the table pending lists it"),
    ),
)
_ANNOTATION = (
    Column("annotation_id", "The same in all rows of one filled form."),
    Column("annotation_kind", "annotation, or reconciliation."),
    Column("annotation_status", "completed, draft, or released for a draft that was given up."),
    IN_POOL,
)
_FOR_ADMINS = (
    _STATE,
    Column("is_final", "Whether this annotation is the final one.", Kind.BOOLEAN),
)


def answer_tables(scope: Scope) -> Iterator[Table]:
    inactive = scope.options.inactive
    yield _table(scope, long_answers(scope.versions, inactive=inactive))
    for layout in wide_answers(scope.form, scope.versions, inactive=inactive):
        yield _table(scope, layout)
    if scope.actor.is_admin:
        yield pending_table(scope)


def outcome_tables(scope: Scope) -> Iterator[Table]:
    if asks_outcome_data(scope.form):
        tree, choices = scope.questions.tree, partial(choices_in, database=scope.database)
        for layout in (
            outcome_data(tree, scope.versions, inactive=scope.options.inactive),
            *(comparisons(tree, contrast, choices) for contrast in Contrast),
        ):
            yield _with_investigation(scope, _table(scope, layout))
    for layout in link_tables(scope.form):
        yield _table(scope, layout)


def pending_table(scope: Scope) -> Table:
    return Table(
        "pending",
        "The studies that have no final annotation, whose reconciliation is flagged, or that have "
        "left the pool since they were annotated.",
        (*STUDY_IN_STAGE, IN_POOL, _STATE),
        partial(_pending, scope),
    )


def _table(scope: Scope, layout: Layout) -> Table:
    def rows() -> Iterator[Row]:
        for each in annotated(scope):
            about = _about(scope, each)
            if each.annotation is None:
                yield *about, *(None for _ in layout.columns)
                continue
            for row in layout.rows_of(filled(scope, each.annotation, layout.questions)):
                yield *about, *row

    whose = (*scope.people.columns, *_ANNOTATION, *_FOR_ADMINS * scope.actor.is_admin)
    return Table(layout.name, layout.description, (*STUDY_IN_STAGE, *whose, *layout.columns), rows)


def _with_investigation(scope: Scope, table: Table) -> Table:
    """For tables that go into a meta-analysis, where companion papers are not independent."""

    def rows() -> Iterator[Row]:
        return ((*row, scope.investigation_of(cast(int, row[0]))) for row in table.rows())

    return Table(table.name, table.description, (*table.columns, INVESTIGATION), rows)


def _about(scope: Scope, of: Annotated) -> Row:
    study, annotation = of.study, of.annotation
    which: Row = (None, None, None)
    if annotation:
        kind = "reconciliation" if annotation.is_reconciliation else "annotation"
        which = str(scope.people.shown_id(annotation.pk)), kind, annotation.status
    standing = of.state, annotation is not None and annotation.pk == of.final_id
    return (
        *(study.number, study.title, study.doi, of.stage.name),
        *scope.people.cells(annotation.member_id if annotation else None),
        *(*which, of.in_pool, *(standing if scope.actor.is_admin else ())),
    )


def _pending(scope: Scope) -> Iterator[Row]:
    for stage in scope.stages(StageKind.ANNOTATION):
        begun = begun_in(scope, stage)
        unsettled = begun.exclude(in_pool=True, state__in=(State.SINGLE, State.RECONCILED))
        waiting = scope.studies.filter(pk__in=pool_of(stage).values("pk")).exclude(
            pk__in=stage.annotations.values("entry__study")
        )
        for batch in batched(
            chain(
                unsettled.values_list("study", "in_pool", "state").iterator(),
                ((pk, True, _NOT_BEGUN) for pk in waiting.values_list("pk", flat=True).iterator()),
            )
        ):
            cited = scope.cited(row[0] for row in batch)
            for study_id, in_pool, state in batch:
                study = cited[study_id]
                yield study.number, study.title, study.doi, stage.name, in_pool, state


def pending_counts(actor: Member) -> list[tuple[Stage, int]]:
    """For an admin: each stage that has studies awaiting reconciliation, and how many."""
    stages = stages_of(actor).filter(kind=StageKind.ANNOTATION) if actor.is_admin else ()
    counts = ((stage, queue_counts(stage)[State.AWAITING]) for stage in stages)
    return [(stage, count) for stage, count in counts if count]
