"""`gleanery serve`, with nothing to configure, and its parts as commands of their own."""

import multiprocessing
import os
import socket
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gleanery.cli.instance import DataOption, choose_folder, fail, open_instance
from gleanery.site.logs import log_settings
from gleanery.site.processes import exit_with_parent, kept_running

if TYPE_CHECKING:
    from granian.server.common import AbstractServer

# Each holds its own database connections, and Python runs one at a time.
_WEB_THREADS = 12

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]


def serve(
    data: DataOption = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Add a worked, fictional review.")] = False,
) -> None:
    """Run Gleanery: bring the database up to date, then serve pages, the API and jobs."""
    server = _web_server(data, host, port, 1, partial(_prepare, demo))
    with kept_running(_work, "worker"):
        server.serve()


def web(
    data: DataOption = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    processes: Annotated[int, typer.Option(min=1, help="About one for each core.")] = 1,
) -> None:
    """Serve pages and the API, and leave the jobs to `gleanery worker`."""
    _require_shared_secret()
    _web_server(data, host, port, processes, _prepare_quietly).serve()


def worker(data: DataOption = None) -> None:
    """Run jobs, beside `gleanery web` and any number of other workers."""
    _require_shared_secret()
    open_instance(data, create=True)
    from gleanery.services.jobs.worker import work

    work(_rank)


def migrate(data: DataOption = None) -> None:
    """Create or upgrade the database. While there is no account, print a link to the first."""
    open_instance(data, create=True)
    typer.echo("\n".join(["The database is up to date.", *_first_link()]))


def _web_server(
    data: Path | None, host: str, port: int, processes: int, prepare: Callable[[], str]
) -> "AbstractServer[Any]":
    """`prepare` makes the instance ready, and returns what to tell the operator."""
    address = _free_address(host, port)
    on_every_address = address in ("0.0.0.0", "::")
    if not os.environ.get("GLEANERY_URL"):
        name = socket.gethostname() if on_every_address else f"[{host}]" if ":" in host else host
        os.environ["GLEANERY_URL"] = f"http://{name}:{port}"
        if on_every_address:
            os.environ.setdefault("GLEANERY_HOSTS", "*")
    choose_folder(data)
    # In a process of its own, so that this one need not carry Django for as long as it runs.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as elsewhere:
        greeting = elsewhere.submit(prepare).result()

    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    server = Granian(
        "gleanery.site.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        websockets=False,
        blocking_threads=_WEB_THREADS,
        blocking_threads_idle_timeout=600,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
        log_dictconfig=log_settings(),
    )
    server.on_startup(lambda: typer.echo(greeting, nl=bool(greeting)))
    return server


def _prepare(demo: bool) -> str:
    folder = open_instance(create=True)

    from django.conf import settings

    from gleanery.services.demo.review import OWNER_EMAIL, install_demo, install_finished_demo

    lines = [f"Gleanery is running at {settings.PUBLIC_URL}", f"Data folder: {folder}"]
    if demo:
        lines += ["", "Sign in to the demo review:", f"  Email: {OWNER_EMAIL}"]
        lines.append(f"  Password: {install_demo()}")
        install_finished_demo()
    return "\n".join([*lines, *_first_link(), "", "Press Ctrl+C to stop."])


def _prepare_quietly() -> str:
    """What a service prints is collected as its log, which is no place for the first link."""
    open_instance(create=True)
    return ""


def _first_link() -> list[str]:
    from gleanery.services.accounts.invitations import first_administrator_link

    if link := first_administrator_link():
        return ["", "Create the first administrator with this one-time link:", f"  {link}"]
    return []


def _require_shared_secret() -> None:
    """With a bucket, each process may have a data folder of its own, and so its own secret."""
    if os.environ.get("GLEANERY_S3_BUCKET") and not os.environ.get("GLEANERY_SECRET_KEY"):
        fail("Set GLEANERY_SECRET_KEY to the same long random text for every process.")


def _free_address(host: str, port: int) -> str:
    """Granian would share a port with another Gleanery, and each would get half the requests."""
    try:
        family, _, _, _, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(place[0]), port), family=family).close()
    except OSError as error:
        fail(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        )
    return str(place[0])


def _work() -> None:
    exit_with_parent()
    open_instance()
    from gleanery.services.jobs.worker import work

    work(_rank)


def _rank(pipe: Connection) -> None:
    exit_with_parent()
    open_instance()
    from gleanery.services.ranking import reranking

    reranking.serve(pipe)
