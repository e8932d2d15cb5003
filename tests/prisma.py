"""Reading a project's diagram, and made-up facts to draw one from."""

from gleanery.core.prisma.facts import Arm, End, Facts, Fate, Source, Step
from gleanery.core.stopping.history import Aim
from gleanery.services.paging import Paging
from gleanery.services.prisma.asking import BEHIND
from gleanery.services.prisma.counting import diagram_of
from gleanery.services.prisma.listing import listed
from gleanery.services.stopping.assessing import assess
from gleanery.services.stopping.closing import close_stage


def boxes(member):
    """Every number that is not 0, in reading order."""
    figures = (each.figure for each in diagram_of(member).flow.entries())
    return [(each.label, each.count) for each in figures if each.count]


def numbers_behind(member, key, page=1, size=100):
    paging = Paging(page, size)
    behind = BEHIND.ask(member, key, paging).result
    return [each.number for each in listed(member, behind, paging).items]


def facts_of(stages=2, reasons=("Wrong species", "No control"), names=("MEDLINE",), other=True):
    """With something in every box that these allow. The last of several stages reads full texts."""
    labels = dict(enumerate(reasons, 1))
    steps = [Step(n + 1, f"Stage {n + 1}", None, was_ranked=True) for n in range(stages - 1)]
    steps += [Step(stages, "Last stage", labels)] * bool(stages)
    fates = {}
    for arm, scale in ((Arm.DATABASES, 1000), (Arm.OTHER, 1))[: 1 + other]:
        fates[Fate(arm, stages, End.INCLUDED if stages else End.UNSCREENED)] = 3 * scale
        for place, step in enumerate(steps):
            fates |= {Fate(arm, place, end): scale for end in End if end is not End.INCLUDED}
            fates |= {Fate(arm, place, End.EXCLUDED, pk): pk for pk in step.reasons or ()}
    sources = [Source("database", name, (n + 1,), 50_000) for n, name in enumerate(names)]
    sources += [Source("other", "Citation searching", (99,), 900)] * other
    return Facts(sources, steps, stages - 1 if stages > 1 else None, fates, (), 2)


def close(admin, stage):
    token = assess(admin, stage.pk, Aim()).token
    close_stage(admin, stage.pk, Aim(), preview=token, although_unmet=True)
