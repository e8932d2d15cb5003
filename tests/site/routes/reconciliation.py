from gleanery.services.reconciliation.cases import case_of
from gleanery.services.reconciliation.exclusions import propose_exclusion
from tests.forms import BRANCHES, Form
from tests.reconciling import Reconciling
from tests.reviews import INCLUDE, vote
from tests.site.walk import Route, Who, page


def routes(world):
    for number in (2, 3):
        vote(world.stage, number, (world.second, INCLUDE), (world.third, INCLUDE))
    reconcilers = [world.owner.pk, world.admin.pk]
    form = Form(world, 0, name="Reconciled", fed_by_id=world.stage.pk, reconciler_ids=reconcilers)
    drug = form.ask("Drug", **BRANCHES)
    for number in (2, 3):
        for member in (world.second, world.third):
            form.filled_by(member, number).add(drug, "Aspirin")
            form.filled_by(member, number).complete()
    final = Reconciling(form, form.filled_by(world.second, 2))
    (moved,) = form.filled_by(world.second, 2).sheet.answers
    (row,) = final.sheet.answers
    proposal = propose_exclusion(world.second, form.stage.pk, 2, note="In vitro")
    bases = {n: case_of(world.admin, form.stage.pk, n).basis for n in (2, 3)}
    pages, api = (f"{root}/stages/{form.stage.pk}" for root in (world.pages, world.api))
    one, of_study = f"{pages}/reconcile/2/", f"{api}/studies/2/reconciliation"
    changes = {"changes": [{"kind": "take", "id": str(row), "candidate": "A"}]}
    approvals = {"studies": [{"study": 3, "basis": bases[3]}]}
    stored = f"{world.api}/annotations/{final.annotation.pk}"
    return [
        *(
            Route(Who.ADMIN, "GET", path)
            for path in (
                *(f"{pages}/reconcile/", f"{pages}/question-agreement/", one),
                *(f"{api}/reconciliations", f"{api}/question-agreement"),
                *(of_study, f"{of_study}/rows", f"{pages}/reconcile/3/"),
            )
        ),
        *(Route(Who.ADMIN, "POST", f"{one}{verb}/") for verb in ("begin", "reopen", "next")),
        Route(Who.ADMIN, "POST", f"{one}fragment/", {"show": "view"}, json=True),
        Route(Who.ADMIN, "POST", f"{one}save/", changes, json=True),
        Route(Who.ADMIN, "POST", f"{one}complete/?basis={bases[2]}", {"shown": []}, json=True),
        *page(Who.ADMIN, f"{one}pairing/?question={drug.id}", {"moved": moved, "replaces": row}),
        Route(Who.ADMIN, "POST", f"{pages}/reconcile/approve/", {"study": f"3:{bases[3]}"}),
        *page(Who.MEMBER, f"{pages}/annotate/3/exclusion/", {"note": "In vitro"}),
        Route(
            Who.ADMIN,
            "POST",
            f"{pages}/exclusion-proposals/{proposal.pk}/",
            {"status": "confirmed"},
        ),
        Route(Who.ADMIN, "POST", f"{api}/reconciliations/approvals", approvals),
        Route(Who.ADMIN, "PUT", of_study),
        Route(Who.ADMIN, "POST", f"{of_study}/changes", changes),
        Route(Who.ADMIN, "PUT", f"{of_study}/pairs/{moved}", {"rowId": None}),
        Route(Who.ADMIN, "PUT", f"{of_study}/completion?basis={bases[2]}"),
        Route(Who.ADMIN, "DELETE", f"{of_study}/completion"),
        Route(Who.MEMBER, "GET", f"{api}/exclusion-proposals"),
        Route(Who.MEMBER, "POST", f"{api}/exclusion-proposals", {"study": 3, "note": "In vitro"}),
        Route(
            Who.ADMIN, "PATCH", f"{api}/exclusion-proposals/{proposal.pk}", {"status": "declined"}
        ),
        Route(Who.ADMIN, "GET", f"{stored}/outcome-data", hidden=True),
        Route(Who.ADMIN, "GET", f"{stored}/answers", hidden=True),
    ]
