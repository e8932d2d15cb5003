"""The files that the storage holds, and those that the database needs it to hold.

A model names a stored file in a column called `file`, and may give its digest in `sha256`.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import ForeignKey, Model, QuerySet

from gleanery.models.jobs import UNFINISHED, Job
from gleanery.models.projects import Project


@dataclass(frozen=True, slots=True)
class NeededFile:
    name: str
    sha256: str
    """Blank if the database does not say."""
    owner: str
    """The row that needs it, in words."""


def stored_names(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(files))
    for name in sorted(folders):
        yield from stored_names(f"{folder}{name}/")


def needed_files(database: str = "default") -> dict[str, NeededFile]:
    needed = {}
    for model in _models_with_files():
        digest = ["sha256"] if "sha256" in _fields(model) else []
        for pk, name, *sha256 in _needing(model).using(database).values_list("pk", "file", *digest):
            needed[name] = NeededFile(name, "".join(sha256), f"{model._meta.verbose_name} {pk}")
    return needed


def named_files(database: str) -> set[str]:
    """Those that are needed, and those that a job is about to delete."""
    tables = (model._default_manager.using(database) for model in _models_with_files())
    return {name for rows in tables for name in rows.values_list("file", flat=True)}


def _models_with_files() -> list[type[Model]]:
    return [model for model in apps.get_models() if "file" in _fields(model)]


def _needing(model: type[Model]) -> QuerySet[Model]:
    """Without the rows whose file a job deletes first, when nobody has a use for it any more."""
    rows = model._default_manager.filter(file__gt="")
    if path := path_to_project(model):
        rows = rows.filter(**{f"{path}deleted_at": None})
    if "removed" in _fields(model):
        return rows.filter(removed=False)
    if any(key.one_to_one and key.related_model is Job for key in model._meta.concrete_fields):
        return rows.filter(job__state__in=UNFINISHED)
    return rows


def path_to_project(model: type[Model]) -> str:
    """The shortest, such as `study__project__`."""
    ways, seen = deque([("", model)]), {model}
    while ways:
        path, here = ways.popleft()
        if here is Project:
            return path
        for key in here._meta.concrete_fields:
            if isinstance(key, ForeignKey) and not key.null and key.related_model not in seen:
                seen.add(key.target_field.model)
                ways.append((f"{path}{key.name}__", key.target_field.model))
    return ""


def _fields(model: type[Model]) -> set[str]:
    return {field.name for field in model._meta.concrete_fields}
