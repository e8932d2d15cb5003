"""A small fictional review that uses every feature, and all that can be read back from one."""

import json
import re
from uuid import uuid4

from django.utils import timezone

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.screening.rule import Preset, Verdict
from gleanery.core.statistics.counting import Family
from gleanery.core.stopping.history import Aim
from gleanery.models.duplicates import PairState
from gleanery.models.studies import Study
from gleanery.services.allocation.editing import allocate, choose_workers
from gleanery.services.duplicates.merging import judge_pair
from gleanery.services.exports.catalogue import list_tables
from gleanery.services.exports.pairs import Confirmation, confirm_pairs, find_paired, list_pairs
from gleanery.services.exports.scope import Options, Which
from gleanery.services.full_texts.attaching import remove_pdf
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved
from gleanery.services.investigations.linking import link_reports
from gleanery.services.paging import Paging
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.prisma.choosing import Options as DiagramOptions
from gleanery.services.prisma.choosing import choose
from gleanery.services.prisma.reasons import choose_reason
from gleanery.services.projects.details import update_project
from gleanery.services.projects.invitations import invite
from gleanery.services.projects.members import remove_member
from gleanery.services.question_import.undoing import undo_import
from gleanery.services.questions.arranging import reorder_questions
from gleanery.services.ranking.prioritising import prioritise
from gleanery.services.reconciliation.exclusions import propose_exclusion
from gleanery.services.screening.judgements import Choice
from gleanery.services.screening.rulings import rule
from gleanery.services.screening.serving import next_studies, skip_study
from gleanery.services.screening.withdrawals import preview_withdrawal, withdraw_decisions
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.stages.editing import delete_stage, update_stage
from gleanery.services.stages.settings import ReasonSetting
from gleanery.services.statistics.administering import share_team_figures, switch_family
from gleanery.services.statistics.checkpoints import record_daily_checkpoint
from gleanery.services.stopping.assessing import assess
from gleanery.services.stopping.closing import close_stage
from gleanery.services.studies.browsing import study_history, view_study
from gleanery.services.study_updates.correcting import correct_study
from tests import duplicates, imports, pdfs, question_files
from tests.exports import read_tables
from tests.forms import Form
from tests.reconciling import Reconciling, candidates
from tests.reviews import (
    EXCLUDE,
    INCLUDE,
    add_records,
    add_studies,
    run_jobs,
    screening_stage,
    upload,
    vote,
)
from tests.trials import Trial

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def review_with_everything(cast):
    """Studies 9 and 11 are merged by hand, and the last question import can still be undone."""
    update_project(cast.admin, name="Fictamine for wobble syndrome", description="All invented.")
    _search(cast.admin)
    titles = _screen(cast)
    _stop_early(cast)
    _bring_in(cast, titles)
    _retrieve(cast, titles)
    _extract(cast, titles)
    share_team_figures(cast.admin, shared=True)
    for enabled in (False, True):
        switch_family(cast.admin, next(iter(Family)), enabled=enabled)
    invite(cast.admin, email="invitee@example.org")
    remove_member(cast.admin, cast.third.pk)
    run_jobs()
    record_daily_checkpoint(cast.project.pk, timezone.now())
    return titles


def _search(admin):
    add_records(admin, pdfs.RECORDS)
    add_studies(admin, 4)
    add_records(admin, [duplicates.paper(0), duplicates.paper(1, language="English")])
    add_records(admin, [duplicates.lookalike(0), duplicates.paper(1, doi="10.5555/b.2")])
    add_records(admin, [duplicates.paper(2), duplicates.lookalike(2)])
    upload(admin, "TY  - JOUR\nTI  - Kept\nER  - \nTY  - JOUR\nT?  - Damaged\nER  - \n")
    unwanted = add_records(admin, [duplicates.paper(3), duplicates.paper(3)])
    remove_search(admin, unwanted.pk, preview=preview_removal(admin, unwanted.pk).token)
    upload(admin, "Not a search at all", name="notes.txt")
    run_jobs()
    judge_pair(admin, duplicates.pairs(admin)[-1].pk, PairState.DISTINCT)


def _screen(cast):
    admin, one, other = cast.admin, cast.reviewer, cast.second
    delete_stage(admin, screening_stage(admin, name="A mistake").pk)
    titles = screening_stage(admin, Preset.DUAL_RECONCILED, reasons=[ReasonSetting("Not rats")])
    reason = titles.reasons.get()
    reasons = [ReasonSetting("Not rodents", reason.pk), ReasonSetting("No drug")]
    update_stage(admin, titles.pk, reasons=reasons, reconciler_ids=[cast.owner.pk, admin.pk])
    start_pilot(admin, titles.pk, numbers=[1, 11])
    for number in (1, 2, 3, 4):
        vote(titles, number, (one, INCLUDE), (other, INCLUDE))
    end_pilot(admin, titles.pk, 1)
    vote(titles, 5, (one, INCLUDE), (other, Choice(Verdict.EXCLUDE, reason.pk, "Zebrafish")))
    rule(admin, titles.pk, 5, EXCLUDE)
    vote(titles, 6, (one, Choice(Verdict.EXCLUDE, reason.pk)), (cast.third, INCLUDE))
    preview = preview_withdrawal(admin, titles.pk, cast.third.pk).token
    withdraw_decisions(admin, titles.pk, cast.third.pk, preview=preview)
    vote(titles, 9, (one, INCLUDE))
    vote(titles, 11, (one, EXCLUDE), (other, INCLUDE))
    duplicates.merge(admin, 9, 11, prevailing=9)
    skip_study(one, titles.pk, 7, note="Ask the librarian")
    other_reason = titles.reasons.last()
    vote(
        titles,
        13,
        *((m, Choice(Verdict.EXCLUDE, r.pk)) for m, r in ((one, reason), (other, other_reason))),
    )
    choose_reason(admin, titles.pk, 13, other_reason.pk)
    choose_workers(admin, titles.pk, [each.pk for each in (admin, one, other, cast.third)])
    allocate(admin, titles.pk, other.pk, Terms(Kind.NAMED), numbers=[8])
    return titles


def _stop_early(cast):
    stage = screening_stage(cast.admin, Preset.SINGLE, name="A quick look")
    vote(stage, 1, (cast.second, INCLUDE))
    next_studies(cast.third, stage.pk)
    prioritise(cast.admin, stage.pk, enabled=True)
    preview = assess(cast.admin, stage.pk, Aim()).token
    close_stage(cast.admin, stage.pk, Aim(), preview=preview, although_unmet=True)
    add_studies(cast.admin, 1)


def _bring_in(cast, titles):
    table = "study,reviewer,decision,reason\n6,R,Included,\n7,Visitor,Excluded,Pretend mice\n"
    reviewers = {"R": imports.member(cast.reviewer), "Visitor": imports.outside("Test Visitor")}
    choices = {"overwrite": True, "reasons": {"Pretend mice": "Pretend mice"}}
    imports.imported(cast.admin, titles, table, reviewers, **choices)
    imports.updated(cast.admin, "study,language\n2,English\n")
    imports.update_previewed(cast.admin, "study,language\n3,Latin\n")
    correct_study(cast.admin, 3, {"volume": "7"}, replaces={"volume": ""})


def _retrieve(cast, titles):
    first, second = pdfs.RECORDS[:2]
    doubtful = pdfs.paper(second, title="Placebozine and maze learning in some other animals")
    pdfs.read_zip(cast.admin, {"a.pdf": pdfs.paper(first), "b.pdf": doubtful, "c.pdf": pdfs.scan()})
    remove_pdf(cast.admin, pdfs.attach(cast.reviewer, 4, pdfs.scan(2)).pdf.pk)
    full = screening_stage(cast.admin, Preset.SINGLE, name="Full texts", fed_by_id=titles.pk)
    mark_not_retrieved(cast.reviewer, full.pk, 3, note="No library has it")
    vote(full, 1, (cast.reviewer, INCLUDE))
    link_reports(cast.reviewer, 1, 2)
    choose(cast.admin, DiagramOptions(last_stage_id=full.pk, full_text_stage_id=full.pk))


def _extract(cast, titles):
    form = Form(cast, studies=0, fed_by_id=titles.pk, annotations_wanted=1)
    trial = Trial(form, cast.reviewer)
    for label, treatment, average in (("Treated", "Fictamine", "8"), ("Control", "Vehicle", "5")):
        trial.cohort(label, [treatment], {"time": "1", "average": average, "error": "0.5"})
    trial.filling.complete()
    (study,) = list_pairs(cast.admin, find_paired(cast.admin), Paging()).items
    confirmed = [
        Confirmation(each.id, each.control.series.id, each.version) for each in study.pairs
    ]
    confirm_pairs(cast.admin, study.annotation_id, confirmed)
    propose_exclusion(cast.second, form.stage.pk, 4, note="No control group")

    form = Form(cast, studies=0, name="Risk of bias", fed_by_id=titles.pk, data_extraction=False)
    funder = form.ask("Funder", multiple=True, optional=True)
    grant, blinded = form.ask("Grant", funder, optional=True), form.ask("Blinded?")
    agreed, left = form.ask("Randomised?"), form.ask("Remarks", optional=True)
    form.edit(blinded, text="Was it blinded?")
    reorder_questions(cast.admin, [blinded.id, funder.id])
    fillings = candidates(form, cast.reviewer, cast.second, number=2)
    for filling, word in zip(fillings, ("yes", "no"), strict=True):
        filling.set(blinded, "perhaps")
        filling.set(blinded, word)
        filling.set(agreed, str(uuid4()))
        filling.set(agreed, "yes")
        filling.set(grant, "G-1", branch=filling.add(funder, "Madeup Trust"))
        filling.delete(filling.add(funder, "A slip"))
    fillings[0].set(left, "None")
    reconciling = Reconciling(form, *fillings)
    reconciling.take("B", left)
    reconciling.set(agreed, comment="As both say")
    undone = question_files.imported(cast.admin, question_files.row("a"))
    undo_import(cast.admin, undone.pk)
    question_files.imported(cast.admin, question_files.row("b"), stages=[form.stage])


def read_back(admin):
    """Every export and every study's history, with ids replaced by their order of appearance."""
    options = {"annotations": Which.ALL, "inactive": True}
    names = {t.name for each in list_tables(admin, Options(**options)).values() for t in each}
    bundle = read_tables(admin, "bundle.jsonl.zip", **options)
    found = {name: bundle[name] for name in sorted(names)}
    found |= {f"final {k}": v for k, v in read_tables(admin, "bundle.jsonl.zip").items()}
    ids = {"member_id": admin.project.members, "stage_id": admin.project.stages}
    ids["search_id"] = admin.project.searches
    order = {column: [str(each.pk) for each in rows.order_by("pk")] for column, rows in ids.items()}
    for row in (row for rows in found.values() for row in rows):
        row |= {c: order[c].index(row[c]) for c in order.keys() & row.keys() if row[c]}
    for study in Study.objects.filter(project=admin.project, merged_into=None).order_by("number"):
        events = study_history(admin, view_study(admin, study.number, reveal=True))
        found[f"history {study.number}"] = [
            [e.at.isoformat(), e.kind, e.actor.user.name, e.stage and e.stage.name] for e in events
        ]
    seen = {}
    text = _UUID.sub(lambda m: f"id{seen.setdefault(m[0], len(seen))}", json.dumps(found))
    # A member's column in the wide table of screening is headed with their id.
    return json.loads(re.sub(r"(Test \w+) \(\d+\)", r"\1", text))
