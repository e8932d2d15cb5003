"""ASReview LAB: one user, no sign-in, no retraining."""

import os
import subprocess
import venv
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import httpx

from benchmarks.inputs import ROOT
from benchmarks.measuring import Server, download, free_port, median_seconds, seconds, serving

REQUIREMENT = "asreview==3.0.8"


def install() -> Path:
    """Into an environment of its own. Returns its command."""
    environment = ROOT / ".peers" / "asreview"
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    if not any(programs.glob("asreview*")):
        venv.create(environment, with_pip=True)
        subprocess.run([programs / "python", "-m", "pip", "install", "-q", REQUIREMENT], check=True)
    return programs / "asreview"


def lab_serving(folder: Path) -> AbstractContextManager[Server]:
    port = free_port()
    command = [str(install()), "lab", "--host", "127.0.0.1", "--port", str(port)]
    command += ["--no-browser", "--skip-update-check"]
    env = {**os.environ, "ASREVIEW_PATH": str(folder)}
    return serving(command, port, "/api/projects", folder / "log", env)


def import_file(client: httpx.Client, ris: Path) -> str:
    """Until screening can start. Returns the project's path."""
    with ris.open("rb") as file:
        created = client.post("/api/projects/create", data={"mode": "oracle"}, files={"file": file})
    project = f"/api/projects/{created.json()['id']}"
    client.put(f"{project}/review", data={"status": "review"})
    _next_record(client, project)
    return project


def decider(client: httpx.Client, project: str) -> Callable[[], None]:
    record = _next_record(client, project)

    def decide() -> None:
        nonlocal record
        label = {"record_id": record, "label": int(record % 10 == 0)}
        client.post(f"{project}/record/{record}", data=label)
        record = _next_record(client, project)

    return decide


def measure(ris: Path, records: int, folder: Path, repeats: int) -> dict[str, float]:
    with lab_serving(folder) as server, server.client() as client:
        made: list[str] = []
        importing = seconds(lambda: made.append(import_file(client, ris)))
        project = made[0]
        everything = "collections=relevant&collections=irrelevant&collections=not_seen"
        return {
            "import": importing,
            "decide": median_seconds(decider(client, project), repeats),
            "progress": median_seconds(lambda: client.get(f"{project}/progress"), repeats),
            "export": median_seconds(
                lambda: download(client, f"{project}/export_dataset?{everything}", records), 3
            ),
            "memory": server.peak_bytes,
        }


def _next_record(client: httpx.Client, project: str) -> int:
    return client.get(f"{project}/get_record").json()["result"]["record_id"]
