"""Which events an admin asks for and may see, latest first, from any point in the trail."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.db.models.functions import Coalesce

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.studies import Study
from gleanery.services.access import require
from gleanery.services.projects.lookup import any_member
from gleanery.services.screening.blinding import sees_others
from gleanery.services.stages.lookup import screening_stages, stage_of
from gleanery.services.studies.lookup import study_of

_BATCH = 250
_EPOCH, _MICROSECOND = datetime(1, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


@dataclass(frozen=True, slots=True)
class Filters:
    member_id: int | None = None
    stage_id: int | None = None
    study: int | None = None
    """Its number. The studies that are merged with it count too."""
    kind: str = ""
    since: date | None = None
    until: date | None = None
    """Both days are included, and are in UTC."""
    reveal: bool = False


class Seen(NamedTuple):
    pk: int
    at: datetime
    kind: str
    actor: int
    stage: int | None
    study: int | None
    removed_study: str

    @property
    def cursor(self) -> str:
        return f"{(self.at - _EPOCH) // _MICROSECOND}-{self.pk}"


class Finder:
    def __init__(self, actor: Member, filters: Filters) -> None:
        """Refuses what cannot be asked, while a refusal can still be sent."""
        require(actor, Right.MANAGE)
        self._actor, self._filters = actor, filters
        wanted: dict[str, list[int] | list[str]] = {}
        if filters.study is not None:
            head = study_of(actor, filters.study)
            wanted["study"] = [head.pk, *head.merged.values_list("pk", flat=True)]
        if filters.member_id is not None:
            any_member(actor, filters.member_id)
            wanted["actor"] = [filters.member_id]
        if filters.stage_id is not None:
            wanted["stage"] = [stage_of(actor, filters.stage_id).pk]
        if filters.kind:
            if not filters.kind.isprintable():
                raise Refusal(Code.INVALID_INPUT, "There is no such kind.", field="kind")
            wanted["kind"] = [filters.kind]
        self._wanted = wanted

    def examined(self, cursor: str, database: str) -> Iterator[tuple[Seen, bool]]:
        """Each event along one index, with whether it is shown. So the caller can stop in time."""
        events = Event.objects.using(database).filter(self._along_an_index())
        stages = screening_stages(self._actor.project_id, database).in_bulk()
        while True:
            rest = events.filter(_before(cursor)) if cursor else events
            rows = rest.order_by("-at", "-pk").values_list(*Seen._fields)
            batch = [Seen(*row) for row in rows[:_BATCH]]
            fitting = [
                each
                for each in batch
                if all(getattr(each, name) in values for name, values in self._wanted.items())
            ]
            shown = set(fitting) - self._blinded(fitting, stages, database)
            yield from ((each, each in shown) for each in batch)
            if len(batch) < _BATCH:
                return
            cursor = batch[-1].cursor

    def _along_an_index(self) -> Q:
        """By the filter that is likely to leave the fewest. Each id is the project's."""
        by = next((n for n in ("study", "kind", "actor", "stage") if n in self._wanted), "")
        which = Q(project_id=self._actor.project_id) if by in ("", "kind") else Q()
        if by:
            which &= Q(**{f"{by}__in": self._wanted[by]})
        if since := self._filters.since:
            which &= Q(at__gte=datetime.combine(since, time.min, UTC))
        if until := self._filters.until:
            which &= Q(at__lte=datetime.combine(until, time.max, UTC))
        return which

    def _blinded(self, events: list[Seen], stages: dict[int, Stage], database: str) -> set[Seen]:
        """Whatever others did to a study in a screening stage, but for seeking its report.

        A removed study may be imported again, and so stays blind.
        """
        others = [
            each
            for each in events
            if each.study or each.removed_study
            if each.stage in stages and each.actor != self._actor.pk
            if not (self._filters.reveal or each.kind.startswith("report."))
        ]
        studies = Study.objects.using(database).filter(pk__in={each.study or 0 for each in others})
        heads = dict(studies.values_list("pk", Coalesce("merged_into", "pk")))
        entries = PoolEntry.objects.using(database).filter(study__in=set(heads.values()))
        alike = defaultdict(list)
        for row in entries.values_list("study", "stage", "status", "taken_by"):
            alike[row[1:]].append(row[0])
        seen: set[tuple[int, int]] = set()
        for (stage_id, status, taken_by), study_ids in alike.items():
            # Behind a fence, a stored status may say that an open study is settled.
            if (stage := stages.get(stage_id)) and not stage.fence_id:
                like = PoolEntry(stage=stage, status=status, taken_by=taken_by)
                if sees_others(self._actor, like, reveal=False):
                    seen.update((stage_id, study_id) for study_id in study_ids)
        return {each for each in others if (each.stage, heads.get(each.study or 0)) not in seen}


def _before(cursor: str) -> Q:
    try:
        moment, pk = map(int, cursor.split("-"))
        at = _EPOCH + moment * _MICROSECOND
    except (ValueError, OverflowError) as error:
        detail = "Pass the cursor exactly as the page before gave it."
        raise Refusal(Code.INVALID_INPUT, detail, field="cursor") from error
    return Q(at__lte=at) & (Q(at__lt=at) | Q(pk__lt=pk))
