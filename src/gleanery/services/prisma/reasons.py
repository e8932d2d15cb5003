"""The one reason under which an excluded study is reported, and a reconciler's say in it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.screening.rule import Status
from gleanery.models.prisma import ChosenReason
from gleanery.models.projects import Member
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import ExclusionReason, PoolEntry, Stage, StageKind
from gleanery.models.studies import Study
from gleanery.services.access import changing
from gleanery.services.events import record
from gleanery.services.paging import Page, Paging, page_of
from gleanery.services.prisma.exclusions import exclusions_in
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.stages.lookup import reconciled_stage, screening_stage_of
from gleanery.services.studies.lookup import study_of


@dataclass(frozen=True, slots=True)
class Unclear:
    """An excluded study whose reviewers gave several reasons or none. It names nobody."""

    study: Study
    given: list[tuple[str, int]]
    """Each reason, with how many reviewers gave it."""
    reported: str | None
    chosen_reason_id: int | None


def reported_reason(entry_id: str) -> str:
    """SQL for the id of the reason, given SQL for that of an excluded study's entry.

    It is the ruling's; or else the one that a reconciler chose; or else the one that most reviewers
    gave, and of those the first in the stage's list. `exclusions_in` counts by the same rule.
    """
    return f"""coalesce(
        (SELECT reason_id FROM gleanery_ruling WHERE entry_id = {entry_id}),
        (SELECT reason_id FROM gleanery_chosenreason WHERE entry_id = {entry_id}),
        (SELECT x.id FROM gleanery_decision d JOIN gleanery_exclusionreason x ON x.id = d.reason_id
            WHERE d.entry_id = {entry_id} GROUP BY x.id
            ORDER BY count(*) DESC, x.retired, x.position, x.id LIMIT 1))"""


def reported_labels(
    stage: Stage, study_ids: Collection[int], database: str = "default"
) -> dict[int, str]:
    """By study, for those of the pool that are excluded and have a reason."""
    labels = dict(stage.reasons.using(database).values_list("pk", "label"))
    entries = stage.entries.using(database).filter(study__in=study_ids if labels else ())
    reason = RawSQL(reported_reason("gleanery_poolentry.id"), [])
    excluded = entries.filter(status=Status.EXCLUDED, in_pool__in=[True]).annotate(reason=reason)
    return {pk: labels[found] for pk, found in excluded.values_list("study", "reason") if found}


def unclear_reasons(actor: Member, stage_id: int, paging: Paging) -> tuple[Stage, Page[Unclear]]:
    """For admins and the stage's reconcilers. The studies are settled, so blinding holds."""
    if actor.is_admin:
        stage = screening_stage_of(actor, stage_id)
    else:
        stage = reconciled_stage(actor, stage_id, StageKind.SCREENING)
    require_unfenced(actor.project_id)
    with snapshot() as database:
        total = exclusions_in(stage, database).unclear
        found = _unclear(stage).using(database).order_by("study").values_list("pk", flat=True)
        page = page_of(found[:total], paging, total=total)
    shown = PoolEntry.objects.filter(pk__in=page.items).select_related("study__citation")
    entries = list(shown.order_by("study"))
    given = Decision.objects.filter(entry__in=page.items, reason__isnull=False)
    rows = list(given.order_by("reason__position").values_list("entry", "reason__label"))
    chosen = dict(ChosenReason.objects.filter(entry__in=page.items).values_list("entry", "reason"))
    reported = reported_labels(stage, [each.study_id for each in entries])
    items = [
        Unclear(
            each.study,
            Counter(label for pk, label in rows if pk == each.pk).most_common(),
            reported.get(each.study_id),
            chosen.get(each.pk),
        )
        for each in entries
    ]
    return stage, page.holding(items)


def choose_reason(
    actor: Member, stage_id: int, number: int, reason_id: int | None, *, replaces: int | None = None
) -> None:
    """Without a reason, the rule picks again. `replaces` is the id of the reason chosen before."""
    with changing(actor, Right.REVIEW):
        stage = reconciled_stage(actor, stage_id, StageKind.SCREENING)
        require_unfenced(actor.project_id)
        entry = stage.entries.filter(study=study_of(actor, number)).first()
        stored = ChosenReason.objects.filter(entry=entry or 0).select_related("reason").first()
        before = stored.reason if stored else None
        if reason_id == (before and before.pk):
            return
        if entry is None or not _unclear(stage).filter(pk=entry.pk).exists():
            detail = f"Study {number} is not excluded with several reasons or none."
            raise Refusal(Code.INVALID_INPUT, detail)
        if replaces != (before and before.pk):
            now = f"chose “{before.label}”" if before else "took back the choice"
            detail = f"Someone {now} for study {number} meanwhile, and that stands."
            raise Refusal(Code.STALE_WRITE, detail)
        after = _store(actor, stage, entry, reason_id)
        labels = ({"reason": each.label} if each else None for each in (before, after))
        data: dict[str, object] = dict(zip(("before", "after"), labels, strict=True))
        kind = "reason.chosen" if after else "reason.unchosen"
        record(actor, kind, data, stage_id=stage.pk, study_id=entry.study_id)


def _store(
    actor: Member, stage: Stage, entry: PoolEntry, reason_id: int | None
) -> ExclusionReason | None:
    if reason_id is None:
        ChosenReason.objects.filter(entry=entry).delete()
        return None
    reason = stage.reasons.filter(pk=reason_id).first()
    if reason is None:
        raise Refusal(Code.INVALID_INPUT, "This stage has no such reason.", field="reason_id")
    chosen = {"reason": reason, "member": actor, "chosen_at": timezone.now()}
    ChosenReason.objects.update_or_create(entry=entry, defaults=chosen)
    return reason


def _unclear(stage: Stage) -> QuerySet[PoolEntry]:
    """With those on which a reconciler has chosen, and without those that a ruling explains."""
    given = Decision.objects.filter(entry=OuterRef("pk")).values("entry")
    agreed = given.annotate(reasons=Count("reason", distinct=True)).filter(reasons=1)
    ruled = Ruling.objects.filter(entry=OuterRef("pk"), reason__isnull=False)
    return stage.entries.filter(
        Q(~Exists(agreed)) | Q(chosen_reason__isnull=False),
        ~Exists(ruled),
        status=Status.EXCLUDED,
        in_pool__in=[True],
    )
