"""Where a stage's features are kept in the file storage. Any of them may be lost at any time."""

from uuid import UUID

from django.core.files.storage import default_storage

from gleanery.models.ranking import Prioritisation
from gleanery.services.operating.stored_files import stored_names

FEATURES = "features/"


def folder_of(project_id: UUID, stage_id: int | None = None) -> str:
    return f"{FEATURES}{project_id}/" + (f"{stage_id}/" if stage_id else "")


def forget_features(project_id: UUID, stage_id: int | None = None, *, but: str = "") -> None:
    for name in set(stored_names(folder_of(project_id, stage_id))) - {but}:
        default_storage.delete(name)


def forget_unused_features() -> None:
    """Those of a deleted stage, and any that a worker saved just as its spell ended."""
    names = list(stored_names(FEATURES))
    running = Prioritisation.objects.filter(ended_at=None).values_list("stage__project", "stage")
    in_use = {folder_of(*each) for each in running}
    for name in names:
        if name[: name.rindex("/") + 1] not in in_use:
            default_storage.delete(name)
