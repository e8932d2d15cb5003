import csv
import io

import pytest

from gleanery.core.citations.writing import ris_text
from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import Preset, Verdict
from gleanery.models.jobs import JobKind
from gleanery.models.studies import SourceKind
from gleanery.services.access import locked
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved
from gleanery.services.investigations.linking import link_reports
from gleanery.services.prisma.choosing import Options, chain_of, choose
from gleanery.services.prisma.reasons import choose_reason
from gleanery.services.screening.decisions import decide, undo_decision
from gleanery.services.screening.judgements import Choice
from gleanery.services.stages.editing import delete_stage
from gleanery.services.stages.fences import start_bulk_job
from tests.cast import ApiClient, browser_of
from tests.duplicates import merge, paper
from tests.prisma import boxes, close, numbers_behind
from tests.reviews import EXCLUDE, INCLUDE, add_studies, run_jobs, screening_stage, upload, vote


def because(stage, label):
    return Choice(Verdict.EXCLUDE, stage.reasons.get(label=label).pk)


def code_of(call, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        call(*arguments, **options)
    return refused.value.code


def exported(cast, name, column):
    text = ApiClient(cast.admin).get(f"{cast.api}/exports/{name}").getvalue().decode("utf-8-sig")
    return {int(r["study"]): r[column] for r in csv.DictReader(io.StringIO(text)) if r[column]}


def test_a_review_under_way_has_every_study_in_one_place(cast, titles, full_text):
    vote(titles, 5, (cast.reviewer, EXCLUDE))
    for number in (1, 2):
        vote(full_text, number, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    vote(full_text, 3, (cast.reviewer, because(full_text, "Design")), (cast.second, EXCLUDE))
    mark_not_retrieved(cast.owner, full_text.pk, 4)
    link_reports(cast.reviewer, 2, 1)
    assert boxes(cast.reviewer) == [
        *[("Databases", 6), ("search.ris", 6), ("In progress", 1), ("Awaiting screening", 1)],
        *[("Records screened", 5), ("Records excluded", 1)],
        *[("Reports sought for retrieval", 4), ("Reports not retrieved", 1)],
        *[("Reports assessed for eligibility", 3), ("Reports excluded", 1), ("Design", 1)],
        *[("Studies included in review", 1), ("Reports of included studies", 2)],
    ]


def test_a_study_found_both_ways_counts_under_databases_whichever_came_first(cast):
    for kind, found in ((SourceKind.OTHER, (0, 1)), (SourceKind.REGISTER, (0, 2))):
        upload(cast.owner, "".join(ris_text(paper(n)) for n in found), source_kind=kind)
        run_jobs()
    keys = ("databases-0-in-progress", "other-0-in-progress", "other-duplicates")
    assert [numbers_behind(cast.owner, key) for key in keys] == [[1, 4], [2], [1]]


@pytest.mark.parametrize(
    ("rankings", "label"),
    [(0, "removed for other reasons"), (1, "marked as ineligible by automation tools")],
)
def test_what_a_closed_stage_left_is_removed_before_screening(cast, titles, rankings, label):
    titles.prioritisations.create(
        started_by=cast.owner, rankings=rankings, started_at=titles.project.created_at
    )
    close(cast.owner, titles)
    expected = [
        (f"Records {label}", 2),
        ("Not screened after stopping", 2),
        ("Records screened", 4),
    ]
    assert boxes(cast.owner)[2:5] == expected


def test_the_diagram_and_the_exports_report_the_same_one_reason(cast, full_text):
    species, design, outcome = (because(full_text, each.label) for each in full_text.reasons.all())
    vote(full_text, 1, (cast.reviewer, outcome), (cast.second, design))
    vote(full_text, 2, (cast.reviewer, species), (cast.second, outcome), (cast.admin, outcome))
    vote(full_text, 3, (cast.reviewer, EXCLUDE), (cast.second, EXCLUDE))

    def reported():
        in_studies = exported(cast, "studies.csv", "reason: Full text")
        assert exported(cast, "screening.csv", "reported_reason") == in_studies
        for each in full_text.reasons.filter(label__in=in_studies.values()):
            numbers = numbers_behind(cast.admin, f"databases-{full_text.pk}-excluded-{each.pk}")
            assert numbers == [n for n, label in in_studies.items() if label == each.label]
        return in_studies

    assert reported() == {1: "Design", 2: "Outcome"}
    for number in (1, 3):
        choose_reason(cast.third, full_text.pk, number, species.reason_id)
    assert reported() == {1: "Species", 2: "Outcome", 3: "Species"}
    assert "chose the reason" in browser_of(cast.admin).get(f"{cast.pages}/studies/1/").text
    assert "chose the reason" not in browser_of(cast.second).get(f"{cast.pages}/studies/1/").text
    choose_reason(cast.third, full_text.pk, 1, None, replaces=species.reason_id)
    merge(cast.owner, 5, 3, prevailing=3)
    assert sorted(reported().values()) == ["Design", "Outcome", "Species"]


def test_only_a_reconciler_chooses_and_only_an_unclear_reason_and_never_unawares(cast, full_text):
    vote(full_text, 1, (cast.reviewer, EXCLUDE), (cast.second, EXCLUDE))
    first, second, _ = full_text.reasons.values_list("pk", flat=True)
    choose_reason(cast.third, full_text.pk, 1, first)
    attempts = ((cast.admin, 1), (cast.third, 2), (cast.third, 1))
    assert [code_of(choose_reason, who, full_text.pk, n, second) for who, n in attempts] == [
        Code.FORBIDDEN,
        Code.INVALID_INPUT,
        Code.STALE_WRITE,
    ]


def test_an_admin_picks_a_branch_and_deleting_it_brings_the_default_back(cast, titles, full_text):
    other = screening_stage(cast.owner, name="Other question", fed_by_id=titles.pk)
    assert code_of(choose, cast.owner, Options(other.pk, full_text.pk)) is Code.INVALID_INPUT
    chain = choose(cast.owner, Options(other.pk, other.pk), expected_version=1)
    assert (chain.stages, chain.full_text, chain.left_out) == ([titles, other], other, [full_text])
    assert code_of(choose, cast.admin, Options(), expected_version=1) is Code.STALE_WRITE
    delete_stage(cast.owner, other.pk)
    assert chain_of(cast.project.pk).full_text == full_text


def test_behind_a_fence_the_page_asks_to_wait(cast, titles):
    with locked(cast.project.pk):
        start_bulk_job(cast.owner, JobKind.APPLY_CHANGE, [titles])
    assert "still being applied" in browser_of(cast.reviewer).get(f"{cast.pages}/prisma/").text
    assert ApiClient(cast.reviewer).get(f"{cast.api}/prisma").json()["code"] == "IN_USE"


def test_a_small_arm_does_not_tell_how_others_voted_on_its_study(cast):
    add_studies(cast.owner, 1)
    upload(cast.owner, ris_text(paper(0)), source_kind=SourceKind.OTHER)
    run_jobs()
    stage = screening_stage(cast.owner, Preset.DUAL)
    vote(stage, 1, (cast.second, INCLUDE))
    vote(stage, 2, (cast.second, INCLUDE))
    api = ApiClient(cast.reviewer)

    def seen_with_a_conflict_on(number):
        made = decide(cast.third, stage.pk, number, EXCLUDE)
        seen = [api.get(f"{cast.api}/prisma{end}").json() for end in ("", "/methods")]
        assert api.get(f"{cast.api}/prisma/counts/{stage.pk}-conflict").status_code == 403
        undo_decision(cast.third, stage.pk, number, replaces=made.operation_id)
        return seen

    assert seen_with_a_conflict_on(1) == seen_with_a_conflict_on(2)


def test_counts_download_with_names_that_stay_text(cast):
    upload(cast.owner, ris_text(paper(0)), source="=1+1 <b>")
    run_jobs()
    api = ApiClient(cast.reviewer)
    assert b",'=1+1 <b>,database-records," in api.get(f"{cast.api}/prisma/diagram.csv").getvalue()
    assert "=1+1 &lt;b&gt;" in browser_of(cast.reviewer).get(f"{cast.pages}/prisma/").text
    assert api.get(f"{cast.api}/prisma/diagram.gif").status_code == 404
