"""The shared vectors, through review, preview and reconciliation, by API and by page."""

from collections import defaultdict
from uuid import uuid4

import pytest
from django.utils import timezone

from gleanery.core.forms.evaluation import active_instances, evaluate
from gleanery.core.forms.summaries import answer_text
from gleanery.services.stages.pools import entry_for
from tests.cast import ApiClient, browser_of
from tests.core.forms.vectors import VECTORS
from tests.forms import Form, refers_to
from tests.reconciling import Reconciling

each_vector = pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector.name)


class Case:
    """A vector's questions in a stage, and its steps as operations queued without any reply."""

    def __init__(self, cast, vector, **settings):
        self.form, self.questions = Form(cast, studies=1, **settings), {}
        for name, values in vector.questions.items():
            values = {**values, "under": self.questions.get(values.get("under"))}
            if target := values.pop("refers_to", None):
                values |= refers_to(self.questions[target])
            self.questions[name] = self.form.ask(name, **values)
        self.branches = defaultdict(lambda: str(uuid4()))
        self.operations = []
        for step in vector.steps:
            self.operations.append({"operationId": str(uuid4()), "changes": [self.change(*step)]})

    def change(self, first, *rest):
        if first == "delete":
            return {"kind": first, "branchId": self.branches[rest[0]]}
        if first == "duplicate":
            return {"kind": first, "branchId": self.branches[rest[0]], "id": self.branches[rest[1]]}
        if first == "add":
            question_id = str(self.questions[rest[0]].id)
            return {
                "kind": first,
                "questionId": question_id,
                "id": self.branches[rest[1]],
                **rest[2],
            }
        name, _, branch = first.partition("@")
        update = dict(rest[0])
        if self.questions[name].definition.target_id and "value" in update:
            update["value"] = [self.branches[each[1:]] for each in update["value"]]
        return {
            "kind": "set",
            "questionId": str(self.questions[name].id),
            "branchId": self.branches[branch] if branch else None,
            "replaces": [each["operationId"] for each in self.operations],
            **update,
        }

    def outcome(self, answers, problems):
        names = {str(question.id): name for name, question in self.questions.items()}
        at = {branch_id: f"@{name}" for name, branch_id in self.branches.items()}
        active, inactive, metadata = {}, {}, {}
        for answer in answers:
            name = names[answer["questionId"]] + at.get(
                answer["id"], at.get(answer["branchId"], "")
            )
            held = answer["responseModeId"] and f"mode:{answer['responseModeId']}"
            if isinstance(answer["value"], list):
                held = [at.get(each, each) for each in answer["value"]]
            elif answer["value"] is not None:
                held = answer["value"]
            if held is not None:
                (inactive if answer["inactive"] else active)[name] = held
            if answer["metadata"]:
                metadata[name] = answer["metadata"]
        faults = (each for each in problems if each["kind"] != "unseen")
        listed = [f"{names[p['questionId']]} {p['kind']} {p['key']}".strip() for p in faults]
        return active, inactive, metadata, listed


def expected(vector):
    return vector.active, vector.inactive, vector.metadata, vector.problems


def answer_checkboxes(case, client, stored, changes_url):
    """With their starting states, which a program has to send for itself."""
    defaults = {str(each.id): each.definition.default for each in case.questions.values()}
    for each in client.get(f"{stored}/problems").json()["items"]:
        if each["kind"] == "unseen":
            place = {name: each[name] for name in ("questionId", "branchId")}
            change = {"kind": "set", "value": defaults[each["questionId"]], **place}
            assert client.post(changes_url, {"changes": [change]}).status_code == 200


def codes(replies):
    return [reply.json().get("code", "") for reply in replies]


@each_vector
def test_in_review(cast, vector):
    case, client = Case(cast, vector), ApiClient(cast.reviewer)
    own = f"{cast.api}/stages/{case.form.stage.pk}/studies/1/annotation"
    replies = [client.post(f"{own}/changes", each) for each in case.operations]
    assert codes(replies) == [""] * (len(replies) - 1) + [vector.refused]
    if not vector.refused:
        stored = f"{cast.api}/annotations/{client.get(own).json()['id']}"
        lists = (client.get(f"{stored}/{name}").json()["items"] for name in ("answers", "problems"))
        assert case.outcome(*lists) == expected(vector)
        answer_checkboxes(case, client, stored, f"{own}/changes")
        assert client.put(f"{own}/completion").status_code == (422 if vector.problems else 200)


@each_vector
def test_in_reconciliation(cast, vector):
    case, client = Case(cast, vector), ApiClient(cast.admin)
    for member in (cast.reviewer, cast.second):
        # Candidates that say nothing, so that every answer is the reconciler's own.
        blank = case.form.filled_by(member).annotation
        blank.entry = entry_for(case.form.stage, 1)
        blank.status, blank.completed_at = "completed", timezone.now()
        blank.save()
    one = f"{cast.api}/stages/{case.form.stage.pk}/studies/1/reconciliation"
    begun = client.put(one).json()
    replies = [client.post(f"{one}/changes", each) for each in case.operations]
    assert codes(replies) == [""] * (len(replies) - 1) + [vector.refused]
    if not vector.refused:
        stored = f"{cast.api}/annotations/{begun['reconciliation']['id']}"
        lists = (client.get(f"{stored}/{name}").json()["items"] for name in ("answers", "problems"))
        assert case.outcome(*lists) == expected(vector)
        page = browser_of(cast.admin).get(f"{cast.pages}/stages/{case.form.stage.pk}/reconcile/1/")
        assert page.status_code == 200
        answer_checkboxes(case, client, stored, f"{one}/changes")
        completion = client.put(f"{one}/completion?basis={begun['basis']}")
        assert completion.status_code == (422 if vector.problems else 200)


@pytest.mark.parametrize(
    "vector", [v for v in VECTORS if not (v.refused or v.problems)], ids=lambda v: v.name
)
def test_approving_a_candidate_gives_exactly_its_active_answers(cast, vector):
    case, client = Case(cast, vector, annotations_wanted=1), ApiClient(cast.reviewer)
    for each in case.operations:
        client.post(f"{cast.api}/stages/{case.form.stage.pk}/studies/1/annotation/changes", each)
    candidate = case.form.filled_by(cast.reviewer)
    final = Reconciling(case.form, candidate)
    final.complete()
    assert in_words(final.sheet) == in_words(candidate.sheet)


def in_words(sheet):
    answers = (each.answer for _, each in active_instances(evaluate(sheet)))
    return [(a.question_id, answer_text(sheet, a), a.response.metadata) for a in answers]


@each_vector
def test_in_preview(cast, vector):
    case = Case(cast, vector)
    changes = [change for each in case.operations for change in each["changes"]]
    address = f"{cast.api}/form-preview?stageId={case.form.stage.pk}"
    reply = ApiClient(cast.admin).post(address, {"changes": changes}).json()
    assert reply.get("code", "") == vector.refused
    if not vector.refused:
        assert case.outcome(reply["answers"], reply["problems"]) == expected(vector)


@each_vector
def test_the_pages_of_review_and_preview_show_the_same(cast, vector):
    case, client = Case(cast, vector), browser_of(cast.admin)
    stage_id = case.form.stage.pk

    def review(path, body):
        address = f"{cast.pages}/stages/{stage_id}/annotate/1/{path}/"
        return client.post(
            address, body, "application/json", headers={"Accept": "application/json"}
        )

    def preview(path, body):
        address = f"{cast.pages}/form-preview/{path}/?stage={stage_id}"
        return client.post(
            address, body, "application/json", headers={"Accept": "application/json"}
        )

    saved, tried = [], []
    for done, operation in enumerate(case.operations):
        saved.append(review("save", operation))
        tried.append(preview("save", {"earlier": case.operations[:done], "operation": operation}))
    assert codes(saved) == codes(tried)
    assert codes(saved)[-1] == vector.refused
    earlier = case.operations[: -1 if vector.refused else None]
    for show in ("view", "outline"):
        wanted = {"show": show, "checked": True}
        shown = review("fragment", wanted).json()["html"]
        assert preview("fragment", {**wanted, "earlier": earlier}).json()["html"] == shown
