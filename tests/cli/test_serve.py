import os
import subprocess
import sys
import zipfile
from pathlib import Path

from benchmarks.measuring import wait_until
from tests.processes import has_ended
from tests.servers import Instance

ROOT = Path(__file__).parents[2]


def signed_in_api(instance, server):
    token = instance.run("token", "Admin@Example.org").stdout.strip()
    return server.client(headers={"Authorization": f"Bearer {token}"})


def listening(process):
    return [each.laddr for each in process.net_connections() if each.status == "LISTEN"]


def worker_of(server):
    """The child that is neither the web server nor Python's own resource tracker."""
    children = [each for each in server.process.children() if "spawn_main" in str(each.cmdline())]
    return next((each for each in children if not listening(each)), None)


def test_a_new_instance_needs_no_configuration_and_keeps_its_secret(instance):
    with instance.serve() as server, server.client() as client:
        link = instance.printed(r"http://\S+/join/\S+")
        assert link.startswith(server.url)
        assert "script-src 'self'" in client.get(link).headers["Content-Security-Policy"]
        assert client.get("/static/js/outbox.js").status_code == 200
        assert {place.ip for each in server.family() for place in listening(each)} == {"127.0.0.1"}

        second = instance.run("serve", "--port", server.url.rpartition(":")[2])
        assert (second.returncode, "Try another --port" in second.stderr) == (1, True)
        secret = (instance.data / "secret.key").read_text()
    with instance.serve():
        assert (instance.data / "secret.key").read_text() == secret
    if os.name == "posix":
        assert (instance.data / "secret.key").stat().st_mode & 0o077 == 0


def test_the_demo_is_added_once_and_gets_a_fresh_password_each_time(instance):
    passwords = set()
    for _ in range(2):
        with instance.serve("--demo") as server, signed_in_api(instance, server) as api:
            project, _finished = api.get("/api/projects").json()["items"]
            stages = api.get(f"/api/projects/{project['id']}/stages").json()["items"]
            assert stages[1]["fedById"] == stages[0]["id"]
            passwords.add(instance.printed(r"Password: (\S+)"))
    assert len(passwords) == 2
    assert "/password/" in instance.run("reset-link", "admin@example.org").stdout
    nobody = instance.run("token", "nobody@example.org")
    assert (nobody.returncode, nobody.stdout) == (1, "")


def test_a_killed_worker_is_replaced_and_a_killed_server_leaves_nothing_running(instance):
    with instance.serve("--demo") as server, signed_in_api(instance, server) as api:
        demo, _finished = api.get("/api/projects").json()["items"]
        stages = f"/api/projects/{demo['id']}/stages"
        ranking = f"{stages}/{api.get(stages).json()['items'][0]['id']}/ranking"
        # Two more interpreters have to start, and one of them loads scipy.
        wait_until(lambda: api.get(ranking).json()["state"] != "starting", patience=900)
        assert api.get(ranking).json()["state"] == "ranked"
        searches = f"/api/projects/{api.post('/api/projects', json={'name': 'A'}).json()['id']}"
        searches += "/searches"
        worker = worker_of(server)
        [ranker] = worker.children()
        worker.kill()
        wait_until(lambda: has_ended(ranker))
        file = ("one.ris", b"TY  - JOUR\nTI  - One\nER  - \n")
        search = api.post(searches, files={"file": file}).json()["id"]
        wait_until(lambda: api.get(f"{searches}/{search}").json()["job"]["finishedAt"])
        assert api.get(f"{searches}/{search}").json()["recordCount"] == 1

        children = server.process.children(recursive=True)
        server.process.kill()
        wait_until(lambda: all(map(has_ended, children)))


def test_a_command_on_a_folder_without_an_instance_says_so_and_makes_none(instance):
    result = instance.run("token", "admin@example.org")
    assert (result.returncode, "no Gleanery instance" in result.stderr) == (1, True)
    assert not instance.data.exists()


def test_the_built_wheel_holds_every_file_and_runs_by_itself(instance, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        packed = set(wheel.namelist())
    source = ROOT / "src"
    files = [each for each in source.rglob("*.*") if "__pycache__" not in each.parts]
    assert {each.relative_to(source).as_posix() for each in files} <= packed

    installed = Instance(tmp_path, {**instance.env, "PYTHONPATH": str(tmp_path / "installed")})
    with installed.serve() as server, server.client() as client:
        assert "Sign in" in client.get("/sign-in/").text
        assert client.get("/static/css/tokens.css").status_code == 200
