"""Reading a search's file again, with another encoding or mapping, without another upload."""

from dataclasses import replace

from gleanery.core.citations.decoding import codec_name
from gleanery.core.citations.previewing import FilePreview, preview_file
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry
from gleanery.models.studies import Correction, Search
from gleanery.services.access import changing, require
from gleanery.services.duplicates.leaving import GROUPS_A_STEP, staying_heads
from gleanery.services.files import local_file
from gleanery.services.searches.removing import preview_removal, remove_at_once
from gleanery.services.searches.uploading import (
    ReadingOptions,
    details_of,
    reading_options,
    search_of,
    start_import,
)
from gleanery.services.stages.pools import worked_on


def preview_search(actor: Member, search_id: int, options: ReadingOptions) -> FilePreview:
    require(actor, Right.MANAGE)
    search = search_of(actor, search_id)
    detected = "" if reading_options(search).encoding else search.encoding
    named = codec_name(options.encoding) if options.encoding else detected or None
    with local_file(search.file) as path:
        return preview_file(path, named, options.columns, options.headings)


def rereading_obstacle(actor: Member, search: Search) -> str:
    """Why its studies cannot be replaced, if they cannot."""
    require(actor, Right.MANAGE)
    if Correction.objects.filter(study__search=search).exists():
        return "Studies from this search have been corrected."
    worked = worked_on(PoolEntry.objects.filter(study__search=search)).exists()
    if worked or preview_removal(actor, search.pk).needs_token:
        return "People have worked on studies from this search."
    if staying_heads(search).distinct().count() > GROUPS_A_STEP:
        return "Many records of later searches are merged into its studies."
    return ""


def reread_search(actor: Member, search_id: int, options: ReadingOptions) -> Search:
    """Replaces the search by a new one of the same file, unless its start cannot be read so."""
    if refusal := preview_search(actor, search_id, options).refusal:
        raise refusal
    with changing(actor, Right.MANAGE):
        search = search_of(actor, search_id)
        if obstacle := rereading_obstacle(actor, search):
            raise Refusal(Code.IN_USE, f"{obstacle} Reading it again would replace its studies.")
        remove_at_once(actor, search)
        return start_import(
            actor,
            details_of(search),
            file=search.file,
            file_name=search.file_name,
            sha256=search.sha256,
            options=replace(options, encoding=options.encoding and codec_name(options.encoding)),
        )
