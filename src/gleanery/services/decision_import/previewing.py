"""The job that works out what an import would do, and stores it a decision a row."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

from gleanery.core import limits
from gleanery.core.batching import batched
from gleanery.core.citations.record import Notice
from gleanery.core.decision_import.choices import Becomes, Choices, Found
from gleanery.core.decision_import.claims import Claim
from gleanery.core.decision_import.planning import WRITTEN, Outcome, Proposal, plan_study
from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import Status, Verdict
from gleanery.core.statistics.counting import TOTALS
from gleanery.core.statistics.figures import StageFigures
from gleanery.models.decision_import import DecisionImport
from gleanery.models.stages import Stage
from gleanery.models.studies import Study
from gleanery.services.batches import batch_for, counts_of, replace_rows
from gleanery.services.decision_import.reading import Matched, matched_rows, survey
from gleanery.services.decision_import.reviewers import outside_reviewers
from gleanery.services.decision_import.standings import places_of, whole
from gleanery.services.decision_import.stored import as_json, choices_of
from gleanery.services.jobs.leases import Lease
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.aligning import BATCH
from gleanery.services.stages.fences import await_unfenced
from gleanery.services.statistics.source import Source

_CANDIDATES_NAMED = 10


@dataclass(slots=True)
class _Line:
    """The columns of a `DecisionRow`."""

    study_id: int | None
    position: int
    outcome: str
    detail: str = ""
    identifier: str = ""
    title: str = ""
    reviewer: str = ""
    value: str = ""
    stated_time: str = ""
    verdict: str = ""
    reason: str = ""
    note: str = ""
    before: str | None = None
    number: int | None = None


def preview_decisions(lease: Lease) -> None:
    batch = batch_for(lease, DecisionImport)
    choices = choices_of(batch)
    with snapshot() as database:
        await_unfenced(lease, database)
        found = survey(batch, choices.layout, database)
    with lease.step(0.1):
        # Even if the rest fails, the admin can then choose other columns.
        DecisionImport.objects.filter(pk=batch.pk).update(found=as_json(found))
    with snapshot() as database:
        await_unfenced(lease, database)
        source = Source(batch.project_id, database)
        stage = source.stages[batch.stage_id]
        lines = list(_lines(batch, choices, found, database))
        moves = _plan(stage, choices, lines, database)
        figures = StageFigures.of(source.sheet(stage.pk, TOTALS))
    columns = _Line.__slots__
    replace_rows(lease, batch, columns, list(map(attrgetter(*columns), lines)))
    before = {status.value: getattr(figures, status) for status in Status}
    # In a closed stage too, a decision is imported for a study that nobody had begun.
    before[Status.UNSCREENED] += figures.not_screened
    counts = counts_of(batch)
    with lease.last_step():
        DecisionImport.objects.filter(pk=batch.pk).update(
            found=as_json(found),
            counts=counts,
            statuses={"before": before, "after": {s: n + moves[s] for s, n in before.items()}},
            stage_version=stage.version,
        )


def _lines(batch: DecisionImport, choices: Choices, found: Found, database: str) -> Iterator[_Line]:
    """Counts what it meets in `found`."""
    labels = {
        each.label.casefold(): each.label for each in batch.stage.reasons.filter(retired=False)
    }
    for row in matched_rows(batch, found.layout, database):
        if isinstance(row, Notice):
            yield _Line(None, row.line, Outcome.UNREADABLE.value, row.message, title=row.text)
            continue
        located = _located(row, database)
        for claim in row.claims:
            verdict = choices.meaning(claim.value)
            reason = claim.reason if verdict is Verdict.EXCLUDE else ""
            _count(found, claim, reason)
            label = choices.reasons.get(reason, labels.get(reason.casefold(), "")) if reason else ""
            line = replace(
                located,
                reviewer=claim.reviewer,
                value=claim.value,
                stated_time=claim.stated_time,
                verdict=verdict.value if verdict else "",
                reason=label,
                note=(claim.note if label or not reason else f"{reason}\n{claim.note}").strip(),
            )
            if not verdict or choices.target(claim.reviewer).becomes is Becomes.NOTHING:
                line.outcome = Outcome.LEFT_OUT.value
            elif len(line.note) > limits.TEXT_CHARACTERS:
                line.outcome = Outcome.UNREADABLE.value
                line.detail = f"Shorten its note to {limits.TEXT_CHARACTERS:,} characters."
            yield line


def _located(row: Matched, database: str) -> _Line:
    line = _Line(None, row.position, Outcome.UNMATCHED.value, "", row.identifier, row.title)
    if len(row.studies) == 1:
        ((line.study_id, line.number),) = row.studies.items()
        line.outcome = Outcome.NEW.value
    elif row.studies:
        studies = Study.objects.using(database).filter(pk__in=row.studies).order_by("number")
        numbers = studies.values_list("number", flat=True)[:_CANDIDATES_NAMED]
        line.outcome = Outcome.AMBIGUOUS.value
        line.detail = f"It fits studies {', '.join(map(str, numbers))}."
    return line


def _count(found: Found, claim: Claim, reason: str) -> None:
    for counts, key, limit, what in (
        (found.reviewers, claim.reviewer, limits.IMPORTED_REVIEWERS, "reviewers"),
        (found.values, claim.value, limits.IMPORTED_VALUES, "different decisions"),
    ):
        counts[key] = counts.get(key, 0) + 1
        if len(counts) > limit:
            detail = f"Read this way, the file has more than {limit} {what}. Check the columns."
            raise Refusal(Code.LIMIT_EXCEEDED, detail)
    if reason in found.reasons or (reason and len(found.reasons) < limits.IMPORTED_REASONS):
        found.reasons[reason] = found.reasons.get(reason, 0) + 1


def _plan(stage: Stage, choices: Choices, lines: list[_Line], database: str) -> Counter[str]:
    """Settles the outcome of each matched line. Returns how many studies each status gains."""
    member_ids, rule = _member_ids(stage, choices), stage.rule
    by_study = defaultdict(list)
    for line in lines:
        if line.study_id and line.outcome == Outcome.NEW:
            by_study[line.study_id].append(line)
    study_ids, moves = sorted(by_study), Counter[str]()
    for ids in batched(study_ids, BATCH):
        for pk, place in places_of(stage, ids, database).items():
            own, standing = by_study[pk], place.standing(rule)
            proposals = [
                Proposal(member_ids[e.reviewer], Verdict(e.verdict), bool(e.reason) + bool(e.note))
                for e in own
            ]
            outcomes, status = plan_study(rule, standing, proposals, overwrite=choices.overwrite)
            moves[standing.status] -= 1
            moves[status] += 1
            for line, proposal, outcome in zip(own, proposals, outcomes, strict=True):
                line.outcome, present = outcome.value, place.judgements.get(proposal.member_id)
                if outcome in (Outcome.CLASH, Outcome.REPLACES):
                    here = present.verdict if present else f"{standing.status} by its reviewers"
                    line.detail = f"Here: {here}."
                if present and outcome in WRITTEN:
                    line.before = json.dumps(whole(present))
    return moves


def _member_ids(stage: Stage, choices: Choices) -> dict[str, int | None]:
    outside = {name: each.pk for name, each in outside_reviewers(stage.project_id).items()}
    return {
        reviewer: outside.setdefault(target.name.casefold(), -1 - len(outside))
        if target.becomes is Becomes.OUTSIDE
        else target.member_id
        for reviewer, target in choices.reviewers.items()
    }
