"""Making a download wait for the short requests beside it.

Python runs one thread at a time, and a request loses its turn at each query. Beside a thread that
is writing an export, a decision would wait at every one of them, while it holds the write lock.
"""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from typing import cast

from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse

from gleanery.core import limits
from gleanery.site.middleware import View

_REST, _LONGEST_WAIT = 2, 15
"""As multiples of what the last chunk cost, so that a download always goes on."""
_BUSY_SECONDS = 0.1
"""For so long after one request has come, another is expected."""


class Traffic:
    def __init__(self) -> None:
        self._requests, self._last_at = 0, -math.inf
        self._changed = threading.Condition()

    def add(self, requests: int) -> None:
        with self._changed:
            self._requests += requests
            self._last_at = time.monotonic() if requests > 0 else self._last_at
            self._changed.notify_all()

    def between(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        began, opened_at = time.thread_time(), time.monotonic()
        for chunk in chunks:
            yield chunk
            cost = time.thread_time() - began
            if self._last_at > max(opened_at, time.monotonic() - _BUSY_SECONDS):
                time.sleep(cost * _REST)
            with self._changed:
                self._changed.wait_for(lambda: not self._requests, cost * _LONGEST_WAIT)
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
