"""An admin's choice of who works in a stage, and of each member's share or named set."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache

from gleanery.core import limits
from gleanery.core.allocation.ranges import as_ranges
from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.screening.rule import Status
from gleanery.core.statistics.counting import TOTALS, Counting
from gleanery.models.allocation import Allocation
from gleanery.models.projects import Member
from gleanery.models.stages import Stage, takers_in
from gleanery.services.access import changing, require
from gleanery.services.allocation.enforcing import terms_of
from gleanery.services.editing import differences
from gleanery.services.events import record
from gleanery.services.projects.lookup import present_member
from gleanery.services.stages.earmarking import earmark, pool_studies
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.stages.lookup import stage_of
from gleanery.services.stages.owed import lists
from gleanery.services.stages.queue import let_all_go
from gleanery.services.statistics.tallies import add_to_tallies
from gleanery.services.studies.selection import Selection, selected


@dataclass(frozen=True, slots=True)
class LeftOut:
    """The numbers that were named, and are not in the member's set."""

    not_in_pool: Sequence[int] = ()
    finished: Sequence[int] = ()
    """They want no further decision or annotation."""


def choose_workers(
    actor: Member,
    stage_id: int,
    member_ids: Collection[int] | None,
    *,
    expected_version: int | None = None,
) -> None:
    """None is everyone, with those who join later. Whoever is left out loses their allocation."""
    with changing(actor, Right.MANAGE):
        stage = stage_of(actor, stage_id)
        present = actor.project.members.filter(removed_at=None).values_list("pk", flat=True)
        if not set(member_ids or ()) <= set(present):
            detail = "Only members of this project can work in its stages."
            raise Refusal(Code.INVALID_INPUT, detail, field="member_ids")
        listed = {each.member_id: each for each in stage.allocations.all()}
        before = {"workers": "everyone" if stage.everyone_works else sorted(listed)}
        after = {"workers": "everyone" if member_ids is None else sorted(set(member_ids))}
        if not differences(
            before, after, version=stage.allocation_version, expected_version=expected_version
        ):
            return
        counting = Counting(stage.rule)
        counting.add_terms(TOTALS, {"chosen_only": stage.everyone_works - (member_ids is None)})
        add_to_tallies(stage, counting.sheet())
        stage.everyone_works = member_ids is None
        _save_new_version(stage)
        if member_ids is not None:
            for member_id in listed.keys() - member_ids:
                _drop(actor, listed[member_id])
            for member_id in set(member_ids) - listed.keys():
                _store_terms(stage, member_id, Terms())
            for member in actor.project.members.exclude(pk__in=member_ids):
                let_all_go(member, stage)
        record(actor, "stage.workers_chosen", {"before": before, "after": after}, stage_id=stage.pk)


def allocate(
    actor: Member,
    stage_id: int,
    member_id: int,
    terms: Terms,
    numbers: Sequence[int] = (),
    *,
    expected_version: int | None = None,
) -> LeftOut:
    """In place of the member's earlier terms and set. They work in the stage from now on."""
    with changing(actor, Right.MANAGE):
        stage, member = stage_of(actor, stage_id), present_member(actor, member_id)
        _require_sound(terms, numbers)
        named = named_set(stage, member.pk)
        new, left_out = _nameable(stage, member, sorted(set(numbers) - named.keys()))
        kept = named.keys() & numbers
        if numbers and not (new or kept):
            detail = "None of these studies is both in the stage's pool and still to be done."
            raise Refusal(Code.INVALID_INPUT, detail, field="studies")
        before, after = _described(terms_of(member, stage), named), _described(terms, {*new, *kept})
        if differences(
            before, after, version=stage.allocation_version, expected_version=expected_version
        ):
            _save_new_version(stage)
            _store_terms(stage, member.pk, terms)
            _unname(stage, member.pk, [named[number] for number in named.keys() - kept])
            earmark(
                stage,
                list(new.values()),
                lambda mark: replace(mark, named_for=mark.named_for | {member.pk}),
            )
            data = {"member_id": member.pk, "before": before, "after": after}
            record(actor, "stage.allocated", dict(data), stage_id=stage.pk)
    return left_out


def drop_allocations(actor: Member, member: Member) -> None:
    """For a member who is leaving, so that no study waits for them. Needs the write lock."""
    for allocation in member.allocations.select_related("stage"):
        _save_new_version(allocation.stage)
        _drop(actor, allocation)


def named_set(stage: Stage, member_id: int) -> dict[int, int]:
    """Study ids by number, with those that have since left the pool."""
    entries = stage.entries.filter(lists("named_for", member_id), named_for__gt="")
    return dict(entries.values_list("study__number", "study"))


def numbers_selected(actor: Member, selection: Selection) -> list[int]:
    require(actor, Right.MANAGE)
    numbers = selected(actor, selection).values_list("number", flat=True)
    if len(found := list(numbers[: limits.NAMED_STUDIES + 1])) > limits.NAMED_STUDIES:
        raise _too_many()
    return found


def _require_sound(terms: Terms, numbers: Sequence[int]) -> None:
    if terms.kind is Kind.NONE:
        detail = "To take a member out of the stage, choose its workers without them."
        raise Refusal(Code.INVALID_INPUT, detail, field="kind")
    if (terms.kind is Kind.NAMED) != bool(numbers):
        detail = "Only a named set has studies." if numbers else "Name at least one study."
        raise Refusal(Code.INVALID_INPUT, detail, field="studies")
    if len(numbers) > limits.NAMED_STUDIES:
        raise _too_many()


def _too_many() -> Refusal:
    detail = f"A named set holds at most {limits.NAMED_STUDIES:,} studies. For more, give a share."
    return Refusal(Code.LIMIT_EXCEEDED, detail, field="studies")


def _nameable(stage: Stage, member: Member, numbers: list[int]) -> tuple[dict[int, int], LeftOut]:
    """Study ids by number. Naming a study never reopens it."""
    if numbers:
        require_unfenced(stage.project_id)
    in_pool = pool_studies(stage, numbers)
    entries = stage.entries.filter(study__in=in_pool.values())
    wanted = cache(stage.wanted)
    finished = {
        number
        for number, status, taken_by in entries.values_list("study__number", "status", "taken_by")
        if member.pk not in takers_in(taken_by)
        and not wanted(Status(status), len(takers_in(taken_by)))
    }
    nameable = {number: pk for number, pk in in_pool.items() if number not in finished}
    return nameable, LeftOut(sorted(set(numbers) - in_pool.keys()), sorted(finished))


def _drop(actor: Member, allocation: Allocation) -> None:
    stage, member_id = allocation.stage, allocation.member_id
    named = named_set(stage, member_id) if allocation.kind == Kind.NAMED else {}
    _unname(stage, member_id, list(named.values()))
    _store_terms(stage, member_id, None)
    data = {"member_id": member_id, "before": _described(allocation.terms, named), "after": None}
    record(actor, "stage.allocated", dict(data), stage_id=stage.pk)


def _unname(stage: Stage, member_id: int, study_ids: list[int]) -> None:
    earmark(stage, study_ids, lambda mark: replace(mark, named_for=mark.named_for - {member_id}))


def _store_terms(stage: Stage, member_id: int, terms: Terms | None) -> None:
    counting = Counting(stage.rule)
    for old in stage.allocations.filter(member=member_id):
        counting.add_terms(member_id, old.terms.as_counts(), -1)
        old.delete()
    if terms:
        counting.add_terms(member_id, terms.as_counts())
        stage.allocations.create(member_id=member_id, **asdict(terms))
    add_to_tallies(stage, counting.sheet())


def _save_new_version(stage: Stage) -> None:
    stage.allocation_version += 1
    stage.save(update_fields=["allocation_version", "everyone_works"])


def _described(terms: Terms, numbers: Collection[int]) -> dict[str, object]:
    return {"kind": terms.kind.value, "amount": terms.amount, "studies": as_ranges(numbers)}
