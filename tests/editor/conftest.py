"""One editor and one Chromium for all the tests of the page."""

import re
import shutil
import signal
import subprocess
import sys
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from tests.books import book, write_config
from tests.outside import need, need_package

MARKUP = "<img src=x onerror=alert(1)>"
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Editor:
    """The page, as a test drives it."""

    markup = MARKUP

    def __init__(self, page, address, config):
        self.page, self.address, self.config = page, address, config
        self.token = address.partition("token=")[2]

    def open(self, **place):
        self.page.goto("about:blank")
        self.page.goto(f"{self.address}&{urlencode(place)}")
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false] #work")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def type_in(self, selector, text):
        self.page.fill(selector, text)
        self.press("Enter")

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def call(self, route, body=None):
        answer = self.page.request.fetch(
            f"{self.address.partition('#')[0]}api/{route}",
            method="POST" if body else "GET",
            headers={"Authorization": f"Bearer {self.token}"},
            data=body,
        )
        assert answer.ok, answer.text()
        return answer.json()

    def start_afresh(self, text):
        self.config.write_text(text, encoding="utf-8")
        self.call("act", {"revision": self.call("pulse")["revision"], "action": {"type": "reload"}})


@pytest.fixture(scope="session")
def chromium():
    program = need(shutil.which("chromium"), "Chromium")
    with need_package("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, "--no-first-run"])


@pytest.fixture(scope="session")
def served(chromium, tmp_path_factory):
    """The address of `scorecard edit` on a small book, its config, and that config's first text."""
    frame = book(4000)
    rng = np.random.default_rng(1)
    frame["home"] = frame.home.replace("free", MARKUP)
    frame["income"] = frame.income.mask(rng.random(len(frame)) < 0.1)
    frame["noise"] = rng.integers(0, 50, len(frame))
    frame["applied"] = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(0, 730, len(frame)), unit="D")
    # Bads have fewer loans in the first half year, and more after it.
    turn = np.where(frame.applied < "2022-07-01", -2, 2)
    frame["loans"] = (rng.integers(0, 10, len(frame)) + turn * frame.bad).clip(0, 9)
    config = write_config(tmp_path_factory.mktemp("editor"), frame, {"date": "applied"}, samples={"test": 0.25})
    command = [sys.executable, "-u", "-m", "scorecard", "edit", config.name, "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=config.parent, **pipes) as server:
        try:
            said = ""
            while not (address := re.search(r"http://\S+token=\S+", said)):
                line = server.stdout.readline()
                assert line, said
                said += line
            yield address[0], config, config.read_text(encoding="utf-8")
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=30)


@pytest.fixture
def editor(chromium, served):
    """The editor on its first config. Any error in the console fails the test, but for the log of a refused edit."""
    address, config, text = served
    page = chromium.new_page(viewport={"width": 1440, "height": 900})
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda said: said.type == "error" and errors.append(said.text))
    editor = Editor(page, address, config)
    editor.start_afresh(text)
    yield editor
    page.close()
    assert [error for error in errors if not re.search(r"status of (409|422)", error)] == []
