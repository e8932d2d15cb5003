"""What the routes of decision imports and of study updates share."""

from datetime import datetime

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from pydantic import Field

from gleanery.api.jobs import JobOut
from gleanery.api.schemas import Out
from gleanery.api.uploads import FILE, multipart
from gleanery.models.batches import BatchState
from gleanery.models.projects import Member
from gleanery.services.searches.uploading import admit_upload
from gleanery.services.uploads import stated_length, uploaded_file

TABLE_BODY = multipart(
    file=FILE, encoding={"type": "string", "description": "Found from the content, if blank."}
)


class BatchOut(Out):
    id: int
    file_name: str
    created_by_id: int
    created_at: datetime
    state: BatchState
    job: JobOut
    counts: dict[str, int] = Field(description="Its rows by outcome, once it is previewed.")
    kept: int = Field(description="What undoing left alone, because it had been changed since.")


def uploaded_table(request: HttpRequest, actor: Member) -> tuple[UploadedFile[bytes], str]:
    """With the encoding that was named for it, if any."""
    admit_upload(actor, stated_length(request))
    return uploaded_file(request), request.POST.get("encoding", "")
