import re
import signal
import socket
import subprocess
import sys
from threading import Thread

import httpx
import pytest

import scorecard
from scorecard.editor.server import serving
from tests.books import run
from tests.editor.loans import JOBS, write_loans


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with serving(write_loans(tmp_path_factory.mktemp("editor"))) as server:
        thread = Thread(target=server.run)
        thread.start()
        yield server
        server.stop()
        thread.join()


@pytest.fixture(scope="module")
def client(running):
    headers = {"Authorization": f"Bearer {running.token}"}
    with httpx.Client(base_url=running.origin, headers=headers, trust_env=False, timeout=60) as opened:
        yield opened


def act(client, **action):
    return client.post("/api/act", json={"revision": client.get("/api/pulse").json()["revision"], "action": action})


@pytest.mark.parametrize(
    "headers",
    [{"Authorization": ""}, {"Authorization": "Bearer x"}, {"Host": "bank.example"}, {"Origin": "http://bank.example"}],
)
def test_only_its_own_page_with_the_token_is_answered(client, headers):
    assert client.get("/api/state").status_code == 200
    assert client.get("/api/state", headers=headers).status_code == 403
    assert client.post("/api/act", json={}, headers=headers).status_code == 403


def test_the_page_may_load_nothing_from_elsewhere_and_holds_no_token(client, running):
    page = client.get("/", headers={"Authorization": ""})
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    assert running.token not in page.text


def test_a_bad_request_gets_a_message(client):
    for response in (client.post("/api/act", content="{"), act(client, type="merge"), act(client, type="close")):
        assert response.status_code == 422
        assert response.json()["error"]


def test_a_message_that_quotes_a_cell_goes_to_the_terminal_alone(client, running, caplog):
    path = running.editor.path
    saved = path.read_text()
    path.write_text(saved + "characteristics:\n  job: {type: number}\n")
    refused = act(client, type="reload")
    path.write_text(saved)
    assert [level for level in JOBS if level in caplog.text]
    assert refused.status_code == 422
    assert not [level for level in (*JOBS, "Astronaut") if level in refused.json()["error"]]


def test_a_second_tab_cannot_edit_a_card_that_it_has_not_seen(client):
    edit = {"revision": client.get("/api/state").json()["revision"], "action": {"type": "put_on", "name": "noise"}}
    assert client.post("/api/act", json=edit | {"name": "noise"}).json()["characteristic"]["on_card"]
    late = client.post("/api/act", json=edit)
    assert (late.status_code, late.json()["conflict"]) == (409, "stale")


@pytest.mark.slow
def test_the_build_gives_the_card_on_the_screen_and_its_report_is_served(client, running):
    act(client, type="merge", name="income", rows=[0, 1])
    act(client, type="describe", name="income", reason="Too thin to stand apart")
    state = act(client, type="build").json()
    running.editor.wait()
    build = client.get("/api/pulse").json()["jobs"]["build"]
    assert scorecard.load(build["folder"]).hash == state["hash"]
    assert "Too thin to stand apart" in client.get(build["report"]).text
    assert client.get("/report/other").status_code == 404
    assert act(client, type="automatic", name="income").json()["held_back"]["seen"]


def test_a_busy_port_spark_and_a_second_editor_are_refused(tmp_path, running):
    path = write_loans(tmp_path, "engine: spark\n")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        cases = {f"port {port}": [path, "--port", port], "cannot use engine: spark": [path]}
        for message, arguments in (cases | {"Another `scorecard edit`": [running.editor.path]}).items():
            done = run("edit", *arguments, "--no-browser")
            assert (done.returncode, message in done.stderr) == (2, True)


@pytest.mark.slow
def test_ctrl_c_ends_it_cleanly_even_during_a_search(tmp_path):
    command = [sys.executable, "-m", "scorecard", "edit", write_loans(tmp_path), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            origin, token = re.search(r"(http://127\.0\.0\.1:\d+)/#token=(\S+)", process.stdout.readline()).groups()
            with httpx.Client(base_url=origin, headers={"Authorization": f"Bearer {token}"}, trust_env=False) as client:
                assert act(client, type="suggest").json()["jobs"]["suggest"]["status"] == "running"
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == ("", 0)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["book.csv", "config.yaml"]
