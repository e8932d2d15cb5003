"""The job after each import: certain duplicates are merged, and doubtful ones are queued.

It matches without any lock, then makes its changes a few groups a step. A group that someone has
changed in between is left alone, and another job matches again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from gleanery.core.batching import batched
from gleanery.core.duplicates.placing import clashes_between
from gleanery.core.roles import Right
from gleanery.models.duplicates import Confirmation, PairState, StudyPair
from gleanery.models.investigations import Companion
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.models.projects import Member
from gleanery.models.studies import Search, Study
from gleanery.services.access import changing
from gleanery.services.duplicates.groups import Group, groups_of
from gleanery.services.duplicates.history import MERGED, PARTED, record_moves
from gleanery.services.duplicates.pairs import WAITING, matching_jobs, restate_pairs
from gleanery.services.duplicates.proposing import Doubts, propose
from gleanery.services.duplicates.regrouping import regroup
from gleanery.services.duplicates.upsets import entries_by_study, upsets_among
from gleanery.services.duplicates.work import pieces_on
from gleanery.services.events import record
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease
from gleanery.services.stages.aligning import catch_up
from gleanery.services.studies.lookup import HEAD

STUDIES_A_STEP = 200

_PAIRS_A_STEP = 200
_CLASHING = "They are certainly one publication, but the work that was done on them clashes."
_COMPANIONS = "They match, but a member has linked them as two reports of one investigation."


def match_again(actor: Member) -> Job:
    with changing(actor, Right.MANAGE):
        waiting = matching_jobs(actor.project_id).filter(state=JobState.QUEUED).last()
        return waiting or start_job(actor, JobKind.MATCH_DUPLICATES)


def match_duplicates(lease: Lease) -> None:
    job, actor = lease.job, lease.job.started_by
    later = matching_jobs(job.project_id).filter(pk__gt=job.pk)
    if later.exists():
        with lease.last_step():
            return
    proposal = propose(job.project_id)
    is_outdated = False
    for partings in _batches(proposal.partings):
        with lease.step(0.5):
            is_outdated |= not _part(actor, partings)
    batches = list(_batches(proposal.merges))
    for done, merges in enumerate(batches):
        with lease.step(0.5 + done / len(batches) / 2):
            is_outdated |= not _merge(actor, merges, proposal.doubts)
    _queue(lease, proposal.doubts)
    with lease.last_step():
        if not is_outdated:
            Search.objects.filter(pk__in=proposal.search_ids).update(matched=True)
            record(actor, "duplicates.matched", {"searches": proposal.search_ids})
        elif not later.exists():
            start_job(actor, JobKind.MATCH_DUPLICATES)


def _batches(changes: Sequence[list[Group]]) -> Iterator[list[list[Group]]]:
    batch: list[list[Group]] = []
    size = 0
    for groups in changes:
        batch.append(groups)
        size += sum(map(len, groups))
        if size >= STUDIES_A_STEP:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _part(actor: Member, partings: list[list[Group]]) -> bool:
    """Whether every group was still as the snapshot had it."""
    ids = [pk for parts in partings for pk in chain(*parts)]
    now = groups_of(ids)
    settled = set(Confirmation.objects.filter(study__in=ids).values_list("study", flat=True))
    settled.update(piece.at for piece in pieces_on(ids))
    due = [
        parts
        for parts in partings
        if set(now.get(parts[0][0], ())) == {*chain(*parts)} and settled.isdisjoint(chain(*parts))
    ]
    regroup(actor.project_id, list(chain(*due)))
    moves = [(part[0], parts[0][0]) for parts in due for part in parts[1:]]
    record_moves(actor, PARTED, moves, automatic=True)
    return len(due) == len(partings)


def _merge(actor: Member, merges: list[list[Group]], doubts: Doubts) -> bool:
    """The same. A group whose work clashes with the others' stays out, and joins `doubts`."""
    merge_of = {pk: number for number, sides in enumerate(merges) for pk in chain(*sides)}
    now = groups_of(merge_of)
    distinct = StudyPair.objects.filter(first__in=merge_of, state=PairState.DISTINCT)
    told_apart = {
        merge_of[a]
        for a, b in distinct.values_list("first", "second")
        if merge_of[a] == merge_of.get(b)
    }
    current = [
        sides
        for number, sides in enumerate(merges)
        if number not in told_apart and all(now.get(side[0]) == side for side in sides)
    ]
    catch_up(actor.project_id, pk__in=merge_of)
    entries, work = entries_by_study(merge_of), defaultdict(list)
    # Every clash is in a stage, and most of a new search is in none yet.
    entered = {merge_of[pk] for pk in entries}
    for piece in pieces_on([pk for pk, number in merge_of.items() if number in entered]):
        work[piece.at].append(piece)
    circles = dict(Companion.objects.filter(study__in=merge_of).values_list("study", "circle"))
    groups, moves = [], []
    for first, *others in current:
        head, group = first[0], [*first]
        for side in others:
            together = entries[head] + entries[side[0]]
            if {circles[pk] for pk in side if pk in circles} & set(map(circles.get, group)):
                doubts[head, side[0]] = (1, [_COMPANIONS])
            elif clashes_between(work[head], work[side[0]]) or upsets_among(together):
                doubts[head, side[0]] = (1, [_CLASHING])
            else:
                group += side
                work[head] += work[side[0]]
                entries[head] = together
                moves.append((side[0], head))
        groups += [group] * (group != first)
    regroup(actor.project_id, groups)
    record_moves(actor, MERGED, moves, automatic=True)
    return len(current) == len(merges)


def _queue(lease: Lease, doubts: Doubts) -> None:
    project_id = lease.job.project_id
    stored = StudyPair.objects.filter(project_id=project_id)
    unhandled = stored.filter(state__in=WAITING, judged_by=None)
    known = set(stored.values_list("first", "second"))
    rows = unhandled.values_list("pk", "first", "second", "reasons")
    # One whose reasons have changed is made anew.
    going = {(a, b): pk for pk, a, b, why in rows if doubts.get((a, b), (0, None))[1] != why}
    changing_pairs = [*going, *(pair for pair in doubts if pair not in known)]
    for batch in batched(changing_pairs, _PAIRS_A_STEP):
        with lease.step(1):
            unhandled.filter(pk__in=[going[pair] for pair in batch if pair in going]).delete()
            studies = Study.objects.filter(pk__in=[*chain(*batch)], search__published=True)
            heads = dict(studies.values_list("pk", HEAD))
            StudyPair.objects.bulk_create(
                (
                    StudyPair(
                        project_id=project_id, first_id=a, second_id=b, score=score, reasons=why
                    )
                    for a, b in batch
                    if (a, b) in doubts and a in heads and b in heads
                    for score, why in [doubts[a, b]]
                ),
                ignore_conflicts=True,
            )
            restate_pairs(set(heads.values()))
