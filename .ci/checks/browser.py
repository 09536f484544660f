"""Drives the system's Chromium, headless."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, expect, sync_playwright

from lambeer import PATIENCE_S

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, NAMES)), None)
    assert path, f"none of {NAMES} is on PATH"
    expect.set_options(timeout=PATIENCE_S * 1000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=QUIET) as browser,
    ):
        yield browser


@contextmanager
def visit(
    browser: Browser, url: str, width: int = 1440, height: int = 900, scale: float = 1
) -> Iterator[Page]:
    """A page in a fresh profile. It must not throw, break its security policy or reach outside `url`."""
    faults: list[str] = []
    with browser.new_context(
        viewport={"width": width, "height": height}, device_scale_factor=scale
    ) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: faults.append(said.text) if "Security Policy" in said.text else None)
        page.on("request", lambda asked: None if asked.url.startswith(url) else faults.append(asked.url))
        page.goto(url)
        yield page
    assert not faults, faults


def until(page: Page, holds: Callable[[], object]) -> None:
    """Waits for what `expect` cannot say. `wait_for_function` needs `eval`, which a strict policy forbids."""
    deadline = time.monotonic() + PATIENCE_S
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        page.wait_for_timeout(50)
