from gleanery.services.annotations.completing import complete_annotation
from tests.forms import Form
from tests.site.walk import Route, Who


def routes(world):
    """Everyone has completed study 1. The second reviewer has a draft of study 2."""
    form = Form(world, studies=0)
    species = form.ask("Species", optional=True)
    for member in (world.reviewer, world.admin, world.owner):
        complete_annotation(member, form.stage.pk, 1)
    draft = form.filled_by(world.second, 2).set(species, "Rat").annotation
    changes = {"changes": [{"kind": "set", "questionId": str(species.id), "value": "Mouse"}]}
    return [
        *page_routes(world.pages, form.stage, draft, changes),
        *api_routes(world.api, form.stage, draft, changes),
    ]


def page_routes(pages, stage, draft, changes):
    queue, preview = f"{pages}/stages/{stage.pk}/annotate/", f"{pages}/form-preview/"
    theirs, view = f"{pages}/annotations/{draft.pk}/", {"show": "view"}
    return [
        Route(Who.MEMBER, "GET", queue),
        Route(Who.MEMBER, "POST", f"{queue}next/"),
        Route(Who.MEMBER, "GET", f"{queue}3/"),
        Route(Who.MEMBER, "POST", f"{queue}3/fragment/", view, json=True),
        Route(Who.MEMBER, "POST", f"{queue}3/save/", changes, json=True),
        *(Route(Who.MEMBER, "POST", f"{queue}3/{verb}/") for verb in ("keep", "skip")),
        Route(Who.MEMBER, "POST", f"{queue}3/complete/", {"shown": []}, json=True),
        Route(Who.MEMBER, "POST", f"{queue}1/reopen/"),
        Route(Who.ADMIN, "GET", theirs, hidden=True),
        Route(Who.ADMIN, "POST", f"{theirs}fragment/", view, json=True, hidden=True),
        Route(Who.ADMIN, "POST", f"{theirs}release/", hidden=True),
        Route(Who.ADMIN, "GET", preview),
        Route(Who.ADMIN, "POST", f"{preview}fragment/", view, json=True),
        Route(Who.ADMIN, "POST", f"{preview}save/", {"operation": changes}, json=True),
        Route(Who.ADMIN, "POST", f"{preview}complete/", {"earlier": []}, json=True),
    ]


def api_routes(api, stage, draft, changes):
    queue, studies = (f"{api}/stages/{stage.pk}/{each}" for each in ("annotation-queue", "studies"))
    own, theirs = f"{studies}/3/annotation", f"{api}/annotations/{draft.pk}"
    return [
        Route(Who.MEMBER, "GET", queue),
        Route(Who.MEMBER, "GET", f"{queue}/members"),
        Route(Who.MEMBER, "POST", f"{queue}/next"),
        Route(Who.MEMBER, "PUT", f"{queue}/skips/3"),
        Route(Who.MEMBER, "GET", f"{api}/stages/{stage.pk}/annotations"),
        Route(Who.MEMBER, "GET", own),
        Route(Who.MEMBER, "POST", f"{own}/changes", changes),
        Route(Who.MEMBER, "PUT", f"{own}/answers", {"expectedVersion": 0, "answers": []}),
        Route(Who.MEMBER, "PUT", f"{own}/completion"),
        Route(Who.MEMBER, "DELETE", f"{studies}/1/annotation/completion"),
        *(
            Route(Who.ADMIN, "GET", theirs + part, hidden=True)
            for part in ("", "/answers", "/problems", "/outline", "/history")
        ),
        Route(Who.ADMIN, "PUT", f"{theirs}/release", hidden=True),
        Route(Who.ADMIN, "POST", f"{api}/form-preview", changes),
    ]
