"""An annotator proposes that a study be excluded after all, and a reconciler decides."""

from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.screening.rule import Verdict
from gleanery.models.forms.reconciliation import ExclusionProposal, ProposalStatus
from gleanery.models.projects import Member
from gleanery.models.screening import Ruling
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.access import changing
from gleanery.services.annotations.lookup import annotation_stage_of
from gleanery.services.annotations.queue import put_off
from gleanery.services.events import Operation, record
from gleanery.services.reconciliation.cases import stage_to_reconcile
from gleanery.services.screening.judgements import Choice, checked, require_current, ruling_on
from gleanery.services.screening.rulings import store_ruling
from gleanery.services.stages.lookup import reconciles
from gleanery.services.stages.pools import entry_for
from gleanery.services.studies.lookup import is_present


def proposals_in(actor: Member, stage_id: int) -> QuerySet[ExclusionProposal]:
    """All of them for a reconciler, and their own for anyone else. Oldest first."""
    stage = annotation_stage_of(actor, stage_id)
    # So written, SQLite starts from the project's few proposals, not the stage's many entries.
    in_stage = Exists(stage.entries.filter(pk=OuterRef("entry")))
    proposals = ExclusionProposal.objects.filter(
        in_stage, is_present("entry__study"), member__project_id=actor.project_id
    ).select_related("entry__study__citation", "reason", "member__user")
    return (proposals if reconciles(actor, stage) else proposals.filter(member=actor)).order_by(
        "pk"
    )


def open_proposals(actor: Member, stage_id: int) -> QuerySet[ExclusionProposal]:
    return proposals_in(actor, stage_id).filter(status=ProposalStatus.OPEN, entry__in_pool=True)


def proposals_to_decide(
    actor: Member, stage_id: int
) -> list[tuple[ExclusionProposal, Ruling | None]]:
    """Each open one, with the ruling in the feeding stage that confirming it would replace."""
    stage, proposals = stage_to_reconcile(actor, stage_id), open_proposals(actor, stage_id)
    studies = proposals.values("entry__study")
    screened = PoolEntry.objects.filter(stage=stage.fed_by_id or 0, study__in=studies)
    # One query would have more joins than PostgreSQL reorders, and would read every ruling.
    ids = Ruling.objects.filter(entry__in=screened).values_list("pk", flat=True)
    rulings = Ruling.objects.select_related("entry", "member__user", "reason").in_bulk(list(ids))
    by_study = {each.entry.study_id: each for each in rulings.values()}
    return [(each, by_study.get(each.entry.study_id)) for each in proposals]


def feeder_of(stage: Stage) -> Stage:
    if stage.fed_by is None:
        detail = f"“{stage.name}” takes all studies, so no screening stage could exclude this one."
        raise Refusal(Code.INVALID_INPUT, detail)
    return stage.fed_by


def propose_exclusion(
    actor: Member, stage_id: int, number: int, *, reason_id: int | None = None, note: str = ""
) -> ExclusionProposal:
    """With one of the feeding stage's reasons, or a note, or both."""
    with changing(actor, Right.REVIEW):
        stage = annotation_stage_of(actor, stage_id)
        feeder, entry = feeder_of(stage), entry_for(stage, number)
        choice, reason = checked(feeder, Choice(Verdict.EXCLUDE, reason_id, note))
        if not (reason or choice.note):
            raise Refusal(Code.REASON_REQUIRED, "Say why it should be excluded.", field="note")
        if not entry.in_pool:
            raise Refusal(Code.NOT_IN_POOL, f"Study {number} has left this stage already.")
        for earlier in entry.proposals.filter(member=actor, status=ProposalStatus.OPEN):
            if (earlier.reason, earlier.note) == (reason, choice.note):
                return earlier
            detail = "You have proposed this already. To give another reason, withdraw that first."
            raise Refusal(Code.ALREADY_EXISTS, detail)

        proposal = entry.proposals.create(member=actor, reason=reason, note=choice.note)
        put_off(actor, stage_id, number)
        _record(actor, proposal, "exclusion.proposed")
    return proposal


def close_proposal(
    actor: Member,
    stage_id: int,
    proposal_id: int,
    status: ProposalStatus,
    *,
    replaces: UUID | None = None,
) -> ExclusionProposal:
    """Its author withdraws it; a reconciler declines it, or confirms it, which is a ruling.

    To confirm it over an earlier ruling in the feeding stage, name that one in `replaces`.
    """
    with changing(actor, Right.REVIEW):
        withdraws = status is ProposalStatus.WITHDRAWN
        stage = (annotation_stage_of if withdraws else stage_to_reconcile)(actor, stage_id)
        proposal = proposals_in(actor, stage_id).filter(pk=proposal_id).first()
        if proposal is None:
            raise Refusal(Code.NOT_FOUND, "There is no such proposal, or it is someone else's.")
        if withdraws and proposal.member_id != actor.pk:
            raise Refusal(Code.FORBIDDEN, "Only its author can withdraw a proposal. Decline it.")
        if proposal.status == status:
            return proposal
        if proposal.status != ProposalStatus.OPEN:
            raise Refusal(Code.STALE_WRITE, f"This proposal has been {proposal.status} already.")

        if status is ProposalStatus.CONFIRMED:
            _exclude(actor, stage, proposal, replaces)
        proposal.status = status
        proposal.save(update_fields=["status"])
        _record(actor, proposal, f"exclusion.{status}")
    return proposal


def _exclude(
    actor: Member, stage: Stage, proposal: ExclusionProposal, replaces: UUID | None
) -> None:
    feeder, number = feeder_of(stage), proposal.entry.study.number
    if not entry_for(stage, number).in_pool:
        raise Refusal(Code.NOT_IN_POOL, f"Study {number} has left this stage already.")
    choice, reason = checked(feeder, Choice(Verdict.EXCLUDE, proposal.reason_id, proposal.note))
    screened = entry_for(feeder, number)
    require_current(ruling_on(screened), replaces, "ruling")
    operation = Operation.of(None, actor, "exclude", proposal.pk)
    store_ruling(actor, feeder, screened, choice, reason, operation)
    others = proposal.entry.proposals.filter(status=ProposalStatus.OPEN)
    others.update(status=ProposalStatus.CONFIRMED)


def _record(actor: Member, proposal: ExclusionProposal, kind: str) -> None:
    entry, reason = proposal.entry, proposal.reason and proposal.reason.label
    data = {"proposal": proposal.pk, "reason": reason, "note": proposal.note}
    record(actor, kind, dict(data), stage_id=entry.stage_id, study_id=entry.study_id)
