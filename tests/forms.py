"""Small forms to test on: questions, and a reviewer's answers, in a line each."""

from uuid import uuid4

from gleanery.core.forms.changes import AddBranch, DeleteBranch, DuplicateBranch, SetAnswer
from gleanery.core.forms.completion import untouched_checkboxes
from gleanery.core.forms.definitions import AnswerType, Condition, Control, Option, ResponseMode
from gleanery.core.forms.evaluation import evaluate
from gleanery.core.forms.sheet import answer_id
from gleanery.services.annotations.completing import complete_annotation
from gleanery.services.annotations.lookup import annotation_to_read
from gleanery.services.annotations.saving import save_changes
from gleanery.services.annotations.sheets import whole_sheet
from gleanery.services.exports.scope import Which
from gleanery.services.questions.assignment import assign_questions
from gleanery.services.questions.editing import add_question, edit_question
from gleanery.services.questions.lookup import form_of, questions_of
from tests.exports import read_table
from tests.reviews import add_studies, annotation_stage

NOT_REPORTED = ResponseMode("not_reported", "Not reported", suppress_descendants=True)
UNCLEAR = ResponseMode("unclear", "Unclear", requires_reason=True)
CHECKBOX = {"type": AnswerType.BOOLEAN, "control": Control.CHECKBOX}
DECIMAL = {"type": AnswerType.DECIMAL}
INTEGER = {"type": AnswerType.INTEGER}
BRANCHES = {"multiple": True}
LIST = {"multiple": True, "answer_array": True}


def options(*values, control=Control.DROPDOWN):
    """Each is labelled with its value, capitalised."""
    return {"control": control, "options": tuple(Option(v, v.capitalize()) for v in values)}


def when(*values):
    if isinstance(values[0], bool):
        return {"condition": Condition(equals=values[0])}
    return {"condition": Condition(any_of=values)}


def refers_to(question):
    return {"type": AnswerType.REFERENCE, "control": Control.DROPDOWN, "target_id": question.id}


class Form:
    """An annotation stage on a few studies, and the questions that it asks."""

    def __init__(self, cast, studies=3, **settings):
        self.admin = cast.admin
        if studies:
            add_studies(cast.admin, studies)
        self.stage = annotation_stage(cast.admin, **{"data_extraction": True, **settings})

    def ask(self, text, under=None, **values):
        parent_id = under.id if under else None
        return add_question(
            self.admin, text=text, parent_id=parent_id, stage_ids=[self.stage.pk], **values
        )

    def edit(self, question, **changes):
        return edit_question(self.admin, question.id, **changes)

    def system(self, alias):
        return next(each for each in questions_of(self.admin).tree if each.system == alias)

    def ask_everything(self):
        assign_questions(self.admin, self.stage.pk, [q.id for q in questions_of(self.admin).tree])

    def filled_by(self, member, number=1):
        return Filling(member, self.stage, number)


class Filling:
    """One member's annotation of one study, as a single tab that is never stale would fill it."""

    def __init__(self, member, stage, number):
        self.member, self.stage, self.number = member, stage, number

    @property
    def annotation(self):
        return annotation_to_read(self.member, self.stage.pk, self.number)

    @property
    def sheet(self):
        return whole_sheet(self.annotation, form_of(self.stage))

    def save(self, *changes, **more):
        return save_changes(self.member, self.stage.pk, self.number, changes, **more)

    def answer(self, question, branch=None):
        sheet = self.sheet
        own = branch if question.definition.repeats else answer_id(branch or sheet.id, question.id)
        return sheet.answers.get(own)

    def response(self, question, branch=None):
        return self.answer(question, branch).response

    def set(self, question, *value, branch=None, **update):
        if value:
            update["value"] = value[0]
        known = self.answer(question, branch)
        return self.save(SetAnswer(question.id, update, branch, known.revisions if known else []))

    def add(self, question, value=None, *, branch=None):
        new_id = uuid4()
        self.save(AddBranch(new_id, question.id, branch, {"value": value}))
        return new_id

    def duplicate(self, branch):
        new_id = uuid4()
        self.save(DuplicateBranch(new_id, branch))
        return new_id

    def delete(self, branch):
        self.save(DeleteBranch(branch))

    def complete(self):
        return complete_annotation(self.member, self.stage.pk, self.number, shown=self.shown)

    @property
    def shown(self):
        """Every checkbox, as for someone who has opened all of the form."""
        boxes = untouched_checkboxes(evaluate(self.sheet))
        return [(slot.branch_id, slot.question.id) for slot, _ in boxes]


def exported(member):
    """The rows that hold something, of every annotation that the member may export."""
    rows = read_table(member, "answers.csv", annotations=Which.ALL)
    return [row for row in rows if row["definition_version"] or row["branch"]]


def opened(page_of, member, form, query="", **options):
    """The member's form for study 1, in Chromium."""
    page = page_of(member, **options)
    page.goto(f"/projects/{member.project_id}/stages/{form.stage.pk}/annotate/1/{query}")
    return page
