"""Noticing that an import brought the very records that an earlier search did."""

from collections.abc import Mapping

from gleanery.core.import_report import Repeat
from gleanery.models.studies import Search


def repeats_in(search: Search, fingerprints: Mapping[str, int]) -> list[Repeat]:
    """Two databases may find the same records, so this is a warning and never a refusal."""
    earlier = Search.objects.filter(project_id=search.project_id, published=True).order_by("-pk")
    seen = {
        fingerprint: (pk, name, source)
        for pk, name, theirs in earlier.values_list("pk", "name", "report__fingerprints")
        for source, fingerprint in (theirs or {}).items()
    }
    repeats = []
    for source, fingerprint in fingerprints.items():
        if fingerprint in seen:
            repeats.append(Repeat(source, *seen[fingerprint]))
        else:
            seen[fingerprint] = search.pk, search.name, source
    return repeats
