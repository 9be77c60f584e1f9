"""Record the README's animation and the walkthrough's pictures: `make demo`."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.gestures import open_page, settle, showing, until
from tests.driving import Server, launch_chromium

_DOCS = Path(__file__).parent
_POSITIONS = np.interp(np.arange(48), [0, 14, 38, 48], [0.5, 0.1, 0.85, 0.5])
_SIZE, _FRAME_MS, _COLOURS = (1025, 576), 110, 64
_COSTS = "goal=cost&cost_fp=5&share_fp=0.1&cost_fn=15&share_fn=1"


def _screen(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def _animate(page: Page) -> None:
    track = page.locator(".cl-track").bounding_box()
    assert track
    frames = []
    for place, position in enumerate(_POSITIONS):
        page.mouse.move(track["x"] + track["width"] * position, track["y"] + track["height"] / 2)
        if not place:
            page.mouse.down()
        frames.append(_screen(page).resize(_SIZE, Image.Resampling.LANCZOS))
    page.mouse.up()
    # One palette for all, so that a frame stores only what has moved.
    palette = frames[0].quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(_DOCS / "demo.gif", save_all=True, append_images=rest, duration=_FRAME_MS, loop=0)


def _picture(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    settle(page)
    page.wait_for_timeout(1000)  # the intervals come in a second answer
    _screen(page).quantize(128, Image.Quantize.FASTOCTREE).save(_DOCS / f"walkthrough-{name}.png", optimize=True)


def _walk(page: Page, url: str) -> None:
    page.goto(f"{url}/decide?example=payments&{_COSTS}")
    until(page, showing("best threshold", charts=1))
    _picture(page, "decide")

    page.get_by_role("button", name="Use ").click()
    settle(page)
    page.get_by_role("link", name="Groups", exact=True).click()
    until(page, showing("of all misses"))
    _picture(page, "groups")

    page.get_by_role("link", name="Decide", exact=True).click()
    until(page, showing("best threshold", charts=1))
    settle(page)
    page.get_by_role("button", name="Present").click()
    _picture(page, "present")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Server.cutline(Path(home)) as server, sync_playwright() as playwright:
        page = open_page(launch_chromium(playwright), f"{server.url}/?example=payments")
        until(page, showing("by value", charts=2))
        _picture(page, "threshold")
        _animate(page)
        _walk(page, server.url)


if __name__ == "__main__":
    main()
