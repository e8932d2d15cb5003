"""The requests whose work is in proportion to the project, as patterns on `Request.name`."""

import re

DOWNLOADS = re.compile(r"/(exports/<|audit-trail\.|missing(-pdfs)?\.|pack/parcel\.zip|parcel$)")
"""They stream a row for each study, decision or event."""

WHOLE_PROJECT = {
    DOWNLOADS: "A download.",
    r"POST .*statistics/(.*/)?(audit|<name>|backfill|rebuild)/?$": "It is asked for as a recount.",
}
"""Each with why it must read everything."""

STILL_GROWING = (
    r"/allocat(ion(/|/workers|/members)?|e/)$",
    r"/prisma",
    r"/(stopping|close|closures)/?$",
    r"POST .*/pilots/?$",
    r"GET /$|/annotate/$|/annotation-queue(/members)?$|<stage_id>/annotations$",
    r"/agreement|/question-agreement",
    r"/reconcile/(approve/|<number>/next/)?$|/reconciliations",
    r"/exports/(pairs/)?$|/comparison-pairs$",
    r"/unclear-reasons/?$",
    r"<stage_id>/(preview|withdraw/<|withdrawals)",
    r"/investigations$",
    r"/decisions/?(\?|$)|/conflicts\?ruled|/release/|DELETE .*/next",
    r"/settings/delete/|/deletion-preview",
)


def is_exempt(name):
    return any(re.search(pattern, name) for pattern in (*WHOLE_PROJECT, *STILL_GROWING))
