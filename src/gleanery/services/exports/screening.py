"""Decisions and rulings: one on each row, or a study on each row. A reviewer gets their own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db.models import Case, When

from gleanery.core.batching import batched
from gleanery.core.exports.tables import IN_POOL, STUDY_IN_STAGE, Column, Kind, Table, moment
from gleanery.core.screening.rule import Left, Status, Verdict
from gleanery.core.spreadsheets.cells import Cell, Row
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import PoolEntry, Stage, StageKind
from gleanery.services.exports.people import Naming
from gleanery.services.exports.scope import Cited, Scope
from gleanery.services.exports.studies import REPORTED_REASON, STATUSES
from gleanery.services.full_texts.not_retrieved import not_retrieved_in
from gleanery.services.prisma.reasons import reported_labels

_STATUS = Column("status", f"The study's status in the stage: {STATUSES}.")
_JUDGEMENT = (
    Column("verdict", "include or exclude."),
    Column("reason", "The reason for an exclusion."),
    Column("note", "The note that went with it."),
    Column("decided_at", "When it was made. Blank if it was imported.", Kind.DATETIME),
)
_TOTALS = (
    _STATUS,
    Column("includes", "How many members included it.", Kind.INTEGER),
    Column("excludes", "How many excluded it.", Kind.INTEGER),
    Column("reasons", "The reasons that they gave, each once.", Kind.ARRAY),
    Column("ruling", "include or exclude, if a reconciler has ruled."),
    Column("ruling_reason", "The ruling's reason."),
    Column("reported_reason", REPORTED_REASON),
)


class Judged(NamedTuple):
    member_id: int
    verdict: str
    reason: str | None
    note: str
    at: datetime | None


@dataclass(frozen=True, slots=True)
class Screened:
    """A study that is in a stage's pool, was not retrieved there, or has work on it there."""

    study: Cited
    stage: Stage
    in_pool: bool
    status: str | None
    """Only for an admin."""
    decisions: Sequence[Judged]
    ruling: Judged | None
    reported_reason: str | None
    """To show only with the status."""

    @property
    def cells(self) -> Row:
        return self.study.number, self.study.title, self.study.doi, self.stage.name


def screening_tables(scope: Scope) -> Iterator[Table]:
    is_admin = scope.actor.is_admin
    kind = Column("kind", "decision, or ruling for a reconciler's final word.")
    yield Table(
        "decisions",
        "A row for each decision and ruling that stands, with its reason and note.",
        (*STUDY_IN_STAGE, kind, *scope.people.columns, *_JUDGEMENT, IN_POOL, *[_STATUS] * is_admin),
        partial(_long, scope),
    )
    screeners = _screeners(scope)
    own = [
        Column(f"{what}: {name}", f"This member's {what}.")
        for name in screeners.values()
        for what in ("verdict", "reason")
    ]
    yield Table(
        "screening",
        "A row for each study in each screening stage, with the decisions side by side.",
        (*STUDY_IN_STAGE, IN_POOL, *_TOTALS * is_admin, *own),
        partial(_wide, scope, list(screeners)),
    )


def screened(scope: Scope) -> Iterator[Screened]:
    for stage in scope.stages(StageKind.SCREENING):
        entries = PoolEntry.objects.using(scope.database).filter(stage=stage)
        aside = dict(not_retrieved_in(stage, scope.database).values_list("entry", "cause"))
        for ids in batched(scope.studies.values_list("pk", flat=True).iterator()):
            columns = ("study", "pk", "in_pool", "status", "closed")
            rows = entries.filter(study__in=ids).values_list(*columns)
            standing = {row[0]: row[1:] for row in rows}
            entry_ids = [entry_id for entry_id, *_ in standing.values()]
            decisions, rulings = (_judged(scope, kind, entry_ids) for kind in (Decision, Ruling))
            untouched = (0, stage.fed_by_id is None, Status.UNSCREENED.value)
            cited = scope.cited(standing if stage.fed_by_id else ids)
            reasons = reported_labels(stage, ids, scope.database)
            for study_id in ids:
                without_entry = (*untouched, stage.closed_over(study_id))
                entry_id, in_pool, status, closed = standing.get(study_id, without_entry)
                if closed and status == Status.UNSCREENED:
                    status = Left.NOT_SCREENED.value
                made, ruling = decisions[entry_id], next(iter(rulings[entry_id]), None)
                if in_pool or made or ruling or entry_id in aside:
                    shown = aside.get(entry_id, status) if scope.actor.is_admin else None
                    reason = reasons.get(study_id)
                    yield Screened(cited[study_id], stage, in_pool, shown, made, ruling, reason)


def _judged(
    scope: Scope, kind: type[Decision | Ruling], entry_ids: Sequence[int]
) -> dict[int, list[Judged]]:
    rows = kind.objects.using(scope.database).filter(entry__in=entry_ids)
    found = defaultdict(list)
    # The order in which members joined would give away those who are not named.
    order = "member" if scope.options.reviewers is Naming.NAMED else "decided_at"
    made_at = Case(When(imported=False, then="decided_at"))
    for row in rows.order_by("entry", order, "pk").values_list(
        "entry", "member", "verdict", "reason__label", "note", made_at
    ):
        judged = Judged(*row[1:])
        # Not in the query, which would then go through all of the member's work for each batch.
        if scope.actor.is_admin or judged.member_id == scope.actor.pk:
            found[row[0]].append(judged)
    return found


def _screeners(scope: Scope) -> dict[int, str]:
    stages, actor = scope.stages(StageKind.SCREENING), scope.actor
    decisions = Decision.objects.using(scope.database).filter(stage__in=stages)
    return {
        pk: heading
        for pk, heading in scope.people.headings.items()
        if (decisions.filter(member=pk).exists() if actor.is_admin else pk == actor.pk)
    }


def _long(scope: Scope) -> Iterator[Row]:
    for each in screened(scope):
        standing = (each.in_pool, each.status) if each.status else (each.in_pool,)
        rulings = [each.ruling] if each.ruling else []
        for kind, judgements in (("decision", each.decisions), ("ruling", rulings)):
            for member_id, verdict, reason, note, at in judgements:
                who = scope.people.cells(member_id)
                yield *each.cells, kind, *who, verdict, reason, note, moment(at), *standing


def _wide(scope: Scope, member_ids: Sequence[int]) -> Iterator[Row]:
    places = {member_id: 2 * place for place, member_id in enumerate(member_ids)}
    for each in screened(scope):
        own: list[Cell] = [None] * (2 * len(places))
        for decision in each.decisions if places else ():
            start = places[decision.member_id]
            own[start : start + 2] = decision.verdict, decision.reason
        yield *each.cells, each.in_pool, *(_totals(each) if each.status else ()), *own


def _totals(of: Screened) -> Row:
    includes = sum(each.verdict == Verdict.INCLUDE for each in of.decisions)
    reasons = tuple(sorted({each.reason for each in of.decisions if each.reason}))
    ruling = (of.ruling.verdict, of.ruling.reason) if of.ruling else (None, None)
    votes = includes, len(of.decisions) - includes
    return of.status, *votes, reasons or None, *ruling, of.reported_reason
