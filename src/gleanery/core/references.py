"""Where ids lie inside JSON and text, so that a parcel can renumber them and the trail name them.

A shape is a `Leaf`, a list of one shape, or a dictionary of shapes. Other keys hold no id.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol


class Translator(Protocol):
    def row(self, table: str, value: Any) -> Any:
        """For the integer id of a row in the table, which may have been deleted."""

    def uuid(self, value: Any, table: str = "") -> Any: ...


Leaf = Callable[[Any, Translator], Any]
Shape = Leaf | list["Shape"] | dict[str, "Shape"]


def translated(shape: Shape, value: Any, by: Translator) -> Any:
    """Raises ValueError for a value that does not have the shape."""
    if value is None:
        return None
    if callable(shape):
        return shape(value, by)
    if isinstance(shape, list) and isinstance(value, list):
        return [translated(shape[0], each, by) for each in value]
    if isinstance(shape, dict) and isinstance(value, dict):
        return {k: translated(shape[k], v, by) if k in shape else v for k, v in value.items()}
    raise ValueError(f"a {type(shape).__name__} belongs here")


def id_in(table: str) -> Leaf:
    return lambda value, by: by.row(table, value)


def uuid_in(table: str = "") -> Leaf:
    return lambda value, by: by.uuid(value, table)


MEMBER, STAGE, STUDY = id_in("member"), id_in("stage"), id_in("study")
SEARCH, JOB, REASON = id_in("search"), id_in("job"), id_in("exclusionreason")
QUESTION, UUID_TEXT = uuid_in("question"), uuid_in()


def _workers(value: Any, by: Translator) -> Any:
    return value if value == "everyone" else translated([MEMBER], value, by)


def _changed(shape: Shape) -> dict[str, Shape]:
    return {"before": shape, "after": shape}


_IN_ANY_EVENT: dict[str, Shape] = {
    **dict.fromkeys(("member_id", "member", "admin_id", "withdrawn_by"), MEMBER),
    **dict.fromkeys(("branch", "row", "series"), UUID_TEXT),
    **dict.fromkeys(("question", "original"), QUESTION),
    "questions": [QUESTION],
    "annotation": uuid_in("annotation"),
    "stages": [STAGE],
    "search": SEARCH,
    "searches": [SEARCH],
    "job": JOB,
    "zip": id_in("pdfzip"),
    "pdf": id_in("pdf"),
    "proposal": id_in("exclusionproposal"),
    "closure": id_in("closure"),
    "import": id_in("decisionimport"),
    "update": id_in("studyupdate"),
}
_SETTINGS = _changed({"fed_by_id": STAGE, "reconciler_ids": [MEMBER], "reasons": [{"id": REASON}]})
_LEAVING = _changed({"reconciled_stage_ids": [STAGE]})
_IN_EVENTS: dict[str, dict[str, Shape]] = {
    "stage.created": _SETTINGS,
    "stage.changed": _SETTINGS,
    "stage.deleted": _SETTINGS,
    "stage.workers_chosen": _changed({"workers": _workers}),
    "diagram.changed": _changed({"last_stage_id": STAGE, "full_text_stage_id": STAGE}),
    "member.left": _LEAVING,
    "member.removed": _LEAVING,
    "question.changed": _changed({"parent_id": QUESTION, "target_id": QUESTION}),
    "questions.assigned": {"added": [QUESTION], "removed": [QUESTION]},
    "questions.reordered": _changed([QUESTION]),
    "questions.imported": {"import": UUID_TEXT},
    "questions.import_undone": {"import": UUID_TEXT},
    "reconciliation.paired": {"before": UUID_TEXT},
    "comparison.confirmed": _changed(UUID_TEXT),
}


@lru_cache(maxsize=256)
def event_shape(kind: str) -> Shape:
    return _IN_ANY_EVENT | _IN_EVENTS.get(kind, {})
