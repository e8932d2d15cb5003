"""A request that carries a file, for pages and the API alike."""

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from gleanery.core.errors import Code, Refusal


def stated_length(request: HttpRequest) -> int:
    """Known before any of the body is read."""
    return int(request.META.get("CONTENT_LENGTH") or 0)


def uploaded_file(request: HttpRequest) -> UploadedFile[bytes]:
    """Reads the request's body, so call it once the sender has been admitted."""
    files = request.FILES.getlist("file")
    if len(files) != 1:
        detail = "Send one file, as the part `file` of a multipart/form-data body."
        raise Refusal(Code.INVALID_INPUT, detail, field="file")
    return files[0]
