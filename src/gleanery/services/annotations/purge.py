"""Removing annotations for good, which nothing does by cascade."""

from collections.abc import Collection

from gleanery.models.forms.annotations import Annotation
from gleanery.models.stages import PoolEntry
from gleanery.services.annotations.headway import restating


def purge_annotations(study_ids: Collection[int]) -> None:
    with restating(PoolEntry.objects.filter(study__in=study_ids)):
        Annotation.objects.filter(entry__study__in=study_ids).delete()
