"""Making a download wait for the short requests beside it.

Python runs one thread at a time, and a request loses its turn at each query. Beside a thread that
is writing an export, a decision would wait at every one of them, while it holds the write lock.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import cast

from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse

from gleanery.core import limits
from gleanery.site.middleware import View

_LONGEST_WAIT = 15
"""As a multiple of what the last chunk cost, so that a download always goes on."""


class Traffic:
    def __init__(self) -> None:
        self._requests = 0
        self._changed = threading.Condition()

    def add(self, requests: int) -> None:
        with self._changed:
            self._requests += requests
            self._changed.notify_all()

    def between(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        began = time.thread_time()
        for chunk in chunks:
            yield chunk
            with self._changed:
                patience = (time.thread_time() - began) * _LONGEST_WAIT
                self._changed.wait_for(lambda: not self._requests, patience)
            began = time.thread_time()


def downloads_give_way(get_response: View) -> View:
    traffic = Traffic()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH") or ""
        is_short = not length.isdecimal() or int(length) < limits.MIB
        traffic.add(is_short)
        try:
            response = get_response(request)
        finally:
            traffic.add(-is_short)
        if isinstance(response, StreamingHttpResponse) and not isinstance(response, FileResponse):
            chunks = cast(Iterable[bytes], response.streaming_content)
            response.streaming_content = traffic.between(chunks)
        return response

    return middleware
