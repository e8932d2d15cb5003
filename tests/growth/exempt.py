"""The requests whose work grows with a project, as patterns on `Request.name`, each with why."""

import re

DOWNLOADS = re.compile(r"/(exports/<|audit-trail\.|missing(-pdfs)?\.|pack/parcel\.zip|parcel$)")

WITH_STUDIES = {
    DOWNLOADS: "It streams a row for each study, decision or event.",
    r"POST /api/admin/.*/(backfill|rebuild)$": "It answers with the summary of a finished recount.",
}


def is_among(exempt, request):
    return any(re.search(pattern, request.name) for pattern in exempt)
