import threading

from django.http import HttpResponse, StreamingHttpResponse

from gleanery.site import giving_way
from gleanery.site.giving_way import downloads_give_way


def test_a_download_arrives_whole_beside_a_request_that_does_not_end(rf):
    received = []

    def view(request):
        if request.path == "/download":
            return StreamingHttpResponse(bytes([n]) for n in range(5))
        received.extend(serve(rf.get("/download")))
        return HttpResponse()

    serve = downloads_give_way(view)
    serve(rf.get("/slow"))

    assert b"".join(received) == bytes(range(5))


def test_a_download_waits_for_a_short_request(rf, monkeypatch):
    monkeypatch.setattr(giving_way, "_LONGEST_WAIT", 10**8)
    happened, has_begun, threads = [], threading.Event(), []

    def download():
        for chunk in serve(rf.get("/download")):
            happened.append(chunk)
            has_begun.set()

    def view(request):
        if request.path == "/download":
            return StreamingHttpResponse([b"first", b"second"])
        threads.append(threading.Thread(target=download))
        threads[0].start()
        has_begun.wait()
        happened.append("answered")
        return HttpResponse()

    serve = downloads_give_way(view)
    serve(rf.get("/short"))
    threads[0].join()

    assert happened == [b"first", "answered", b"second"]
