"""How much the pages of totals ask of the database."""

from gleanery.core.stopping.history import Aim
from gleanery.models.duplicates import StudyPair
from gleanery.models.investigations import Companion
from gleanery.services.allocation.workloads import allocation_of
from gleanery.services.paging import Paging
from gleanery.services.pilots.drawing import draw
from gleanery.services.prisma.counting import diagram_of
from gleanery.services.prisma.methods import methods_of
from gleanery.services.prisma.reasons import unclear_reasons
from gleanery.services.stopping.assessing import assess
from tests.growth.requests import statements
from tests.growth.seeding import grow
from tests.prisma import numbers_behind
from tests.site.test_growth import steps_of_sqlite
from tests.site.walk import World, routes_of


def test_totals_take_a_fixed_number_of_queries(cast, titles, full_text):
    def queries(read, *arguments):
        with statements() as found:
            read(*arguments)
        return sum(each.lstrip().startswith("SELECT") for each in found)

    owner = cast.owner
    assert {
        "diagram": queries(diagram_of, owner),
        "list": queries(numbers_behind, owner, f"databases-{full_text.pk}-sought"),
        "methods": queries(methods_of, owner),
        "unclear": queries(unclear_reasons, owner, full_text.pk, Paging()),
        "stopping": queries(assess, owner, titles.pk, Aim()),
        "allocation": queries(allocation_of, owner, titles.pk),
        "draw": queries(draw, titles, 2),
    } == {
        "diagram": 15,
        "list": 22,
        "methods": 45,
        "unclear": 6,
        "stopping": 10,
        "allocation": 7,
        "draw": 2,
    }


def test_without_links_and_doubtful_pairs_the_diagram_costs_no_more_in_a_larger_project(database):
    world = World()
    routes_of("full_texts", world)
    costs = []
    for size in (1000, 3000):
        grow(world, size)
        Companion.objects.all().delete()
        StudyPair.objects.all().delete()
        with steps_of_sqlite() as steps:
            methods_of(world.owner)
            for name in ("screened", "excluded", "in-progress"):
                numbers_behind(world.owner, f"databases-{world.stage.pk}-{name}", size=5)
            numbers_behind(world.owner, "databases-duplicates", size=5)
        costs.append(len(steps))
    assert costs[1] <= 1.1 * costs[0]
