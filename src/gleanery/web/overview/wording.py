"""How each task and step reads on the overview, and the page that it leads to."""

from dataclasses import dataclass

from gleanery.core.overview.guidance import Step
from gleanery.core.overview.tasks import Action


@dataclass(frozen=True, slots=True)
class Wording:
    """`{stage}` is the stage's name, and `{n}` the task's count with its `noun`."""

    heading: str
    detail: str
    button: str
    route: str
    noun: str = "study,studies"


STEPS = {
    Step.SEARCHES: "Searches",
    Step.DUPLICATES: "Duplicates",
    Step.TEAM: "Team",
    Step.SCREENING: "Screening",
    Step.CONFLICTS: "Conflicts",
    Step.FULL_TEXTS: "Full texts",
    Step.FORM: "Form",
    Step.ANNOTATION: "Extraction",
    Step.RECONCILIATION: "Reconciling",
    Step.REPORT: "Report",
}

TASKS = {
    Action.UPLOAD_SEARCH: Wording(
        "Import your searches",
        "Upload the files just as the databases exported them.",
        "Upload a search",
        "searches",
    ),
    Action.AWAIT_IMPORT: Wording(
        "A search is being imported",
        "Its studies appear together, when all are in.",
        "Follow the import",
        "searches",
    ),
    Action.MEND_SEARCHES: Wording(
        "Look at {n} that imported nothing",
        "A table may need its columns chosen. Remove a file that you do not want.",
        "See why",
        "searches",
        "search,searches",
    ),
    Action.AWAIT_MATCHING: Wording(
        "Duplicates are being sought",
        "Certain ones are merged, and you will be asked about the doubtful.",
        "Follow the matching",
        "duplicates",
    ),
    Action.MATCH_AGAIN: Wording(
        "Finish looking for duplicates",
        "The search for them stopped before its end.",
        "Go to the duplicates",
        "duplicates",
    ),
    Action.CHECK_DUPLICATES: Wording(
        "Decide on {n}",
        "The certain duplicates are merged. These look alike, but may be different publications.",
        "Compare them",
        "duplicates",
        "possible duplicate",
    ),
    Action.INVITE: Wording(
        "Invite your team",
        "It takes at least {n} for each study to be read independently. If you work alone, give "
        "each stage one reviewer.",
        "Invite people",
        "team",
        "more person,more people",
    ),
    Action.AWAIT_TEAM: Wording(
        "{n} still to be accepted",
        "Check that each link has reached its person. A lost one can be made anew.",
        "See the invitations",
        "team",
        "invitation",
    ),
    Action.ADD_SCREENING_STAGE: Wording(
        "Set up screening",
        "Write your criteria, and choose how many people see each study.",
        "Add a screening stage",
        "new_stage",
    ),
    Action.WRITE_CRITERIA: Wording(
        "Write the criteria of “{stage}”",
        "Reviewers see them beside every study.",
        "Write them",
        "stage_settings",
    ),
    Action.SCREEN: Wording(
        "Screen {n} in “{stage}”",
        "You decide without seeing anyone else’s decision, and can stop at any time.",
        "Go to screening",
        "screen",
    ),
    Action.END_PILOT: Wording(
        "Review the pilot of “{stage}”",
        "Once everyone has done it, discuss the differences and end the round.",
        "Open the rounds",
        "pilots",
    ),
    Action.ALLOCATE: Wording(
        "Allocate the rest of “{stage}”",
        "Nobody may take the studies that are left.",
        "Change the shares",
        "allocation",
    ),
    Action.AWAIT_SCREENING: Wording(
        "{n} left for others in “{stage}”",
        "None of them is open to you.",
        "Follow the team",
        "stage_progress",
    ),
    Action.SETTLE_CONFLICTS: Wording(
        "Settle {n} in “{stage}”",
        "The reviewers disagree, and your ruling is final.",
        "Settle them",
        "conflicts",
        "conflict",
    ),
    Action.NAME_RECONCILER: Wording(
        "Name a reconciler for “{stage}”",
        "Nobody has the final word on {n}.",
        "Choose one",
        "stage_settings",
    ),
    Action.AWAIT_RECONCILER: Wording(
        "{n} left for a reconciler in “{stage}”",
        "The stage’s settings say who that is.",
        "See who reconciles",
        "stage_settings",
    ),
    Action.ADD_FULL_TEXT_STAGE: Wording(
        "Set up full-text screening",
        "A second stage gets each study as soon as the first includes it: {n} so far.",
        "Add a full-text stage",
        "new_stage",
    ),
    Action.FIND_PDFS: Wording(
        "Find the full texts for “{stage}”",
        "Some studies have no PDF yet. Attach them one by one or in a zip, or mark them as not "
        "retrieved.",
        "See which are missing",
        "missing_pdfs",
    ),
    Action.ADD_ANNOTATION_STAGE: Wording(
        "Set up data extraction",
        "In an annotation stage, reviewers fill in your form for each included study.",
        "Add an annotation stage",
        "new_stage",
    ),
    Action.ADD_QUESTIONS: Wording(
        "Design the form of “{stage}”",
        "Write its questions, or import them from a spreadsheet or a starter form.",
        "Design the form",
        "questions",
    ),
    Action.ANNOTATE: Wording(
        "Annotate {n} in “{stage}”",
        "Each answer saves itself, so you can stop at any time.",
        "Go to annotating",
        "annotation_queue",
    ),
    Action.AWAIT_ANNOTATION: Wording(
        "{n} left for others in “{stage}”",
        "None of them is open to you.",
        "Follow the team",
        "annotation_queue",
    ),
    Action.RECONCILE: Wording(
        "Reconcile {n} in “{stage}”",
        "Compare each study’s annotations, and make the final one.",
        "Go to reconciling",
        "reconciliation_queue",
    ),
    Action.DECIDE_PROPOSALS: Wording(
        "Decide on {n} in “{stage}”",
        "An annotator thinks that a study should not be in the review.",
        "Read why",
        "reconciliation_queue",
        "proposed exclusion",
    ),
    Action.EXPORT: Wording(
        "Export the results",
        "Take every table for analysis, alone or in one bundle with a codebook.",
        "Choose the files",
        "exports",
    ),
    Action.DRAW_PRISMA: Wording(
        "Get the PRISMA diagram and methods paragraph",
        "They are made from the searches and decisions as they stand.",
        "Open the diagram",
        "prisma",
    ),
}
