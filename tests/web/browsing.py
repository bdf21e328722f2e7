"""Fixtures for tests in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import PATIENCE


@pytest.fixture(scope="module")
def chromium():
    """Scoped to a module, because no other event loop can run on this thread meanwhile."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("put chromium on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(chromium):
    """Fails the test on a script error, a dialog, or anything asked of another host. `loads`
    counts whole page loads."""
    page = chromium.new_page(viewport={"width": 1400, "height": 900})
    faults, page.loads = [], []
    page.on("load", lambda _: page.loads.append(page.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda note: "Content Security" in note.text and faults.append(note.text))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    yield page
    page.close()
    assert not faults


def visit(page, address):
    page.goto(address)
    expect(page.locator("#connection")).to_have_text("Live")


def names(page):
    return page.locator("#ratings tbody th")


def expect_table(page, league, model=None):
    rows = league.ratings(model)
    expect(names(page)).to_have_text([row.team for row in rows])
    shown = [f"{row.rating:z.1f}".replace("-", "\N{MINUS SIGN}") for row in rows]
    expect(page.locator("#ratings td.rating")).to_have_text(shown)


def ticker_seqs(page):
    return page.locator("#ticker li[data-seq]").evaluate_all("l => l.map(i => +i.dataset.seq)")
