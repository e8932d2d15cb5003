from gleanery.core.allocation.terms import Kind, Terms
from gleanery.services.allocation.editing import allocate
from gleanery.services.stages.pools import pool_of
from gleanery.services.statistics.auditing import audit
from tests.reviews import EXCLUDE, INCLUDE, add_studies, screening_stage, vote


def test_naming_many_studies_takes_no_query_for_each(cast, django_assert_max_num_queries):
    add_studies(cast.owner, 300)
    stage = screening_stage(cast.owner)
    with django_assert_max_num_queries(26):
        allocate(cast.owner, stage.pk, cast.third.pk, Terms(Kind.NAMED), range(1, 301))
    assert stage.entries.filter(named_for=f"{cast.third.pk},", wanted=0).count() == 300


def test_studies_that_stand_alike_are_released_together_into_later_pools(cast):
    add_studies(cast.owner, 7)
    stage = screening_stage(cast.owner)
    later = screening_stage(cast.owner, name="Texts", fed_by_id=stage.pk)
    for member in (cast.reviewer, cast.second, cast.third):
        allocate(cast.owner, stage.pk, member.pk, Terms(Kind.NAMED), range(1, 8))
    for number, choice in enumerate((INCLUDE, EXCLUDE, INCLUDE, EXCLUDE, INCLUDE), 1):
        vote(stage, number, (cast.reviewer, choice), (cast.second, choice))
    allocate(cast.owner, stage.pk, cast.third.pk, Terms(Kind.NAMED), [5])
    report = audit(cast.project.pk)
    assert sorted(pool_of(later).values_list("number", flat=True)) == [1, 3]
    assert (report.mismatches, report.misaligned) == ([], 0)
