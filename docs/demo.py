"""Record the README's animation: `make demo`."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.gestures import open_page, settle, showing, until
from tests.driving import Server, launch_chromium

_POSITIONS = np.interp(np.arange(48), [0, 14, 38, 48], [0.5, 0.1, 0.85, 0.5])
_SIZE, _FRAME_MS, _COLOURS = (1025, 576), 110, 64


def _frames(page: Page) -> list[Image.Image]:
    track = page.locator(".cl-track").bounding_box()
    assert track
    frames = []
    for place, position in enumerate(_POSITIONS):
        page.mouse.move(track["x"] + track["width"] * position, track["y"] + track["height"] / 2)
        if not place:
            page.mouse.down()
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB").resize(_SIZE, Image.Resampling.LANCZOS))
    return frames


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Server.cutline(Path(home)) as server, sync_playwright() as playwright:
        page = open_page(launch_chromium(playwright), f"{server.url}/?example=payments")
        until(page, showing("by value", charts=2))
        settle(page)
        frames = _frames(page)
    # One palette for all, so that a frame stores only what has moved.
    palette = frames[0].quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(Path(__file__).with_name("demo.gif"), save_all=True, append_images=rest, duration=_FRAME_MS, loop=0)


if __name__ == "__main__":
    main()
