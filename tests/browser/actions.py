"""What a user does on the page, and what the numbers should then be."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect

EXAMPLES = Path(__file__).parents[2] / "examples"
CELLS = ("tn", "fp", "fn", "tp")


def example(name):
    return pd.read_csv(EXAMPLES / f"{name}.csv")


def metric(page, key):
    return page.locator(f"[data-metric={key}]")


def threshold(page):
    return float(metric(page, "threshold").input_value())


def counts(page):
    return [int(metric(page, cell).text_content()) for cell in CELLS]


def numbers(cells):
    return [float(text.replace(",", "")) for text in cells.all_text_contents()]


def true_counts(truth, flagged):
    return np.bincount(2 * np.asarray(truth) + np.asarray(flagged), minlength=4).tolist()


def expect_counts(page, wanted):
    for cell, count in zip(CELLS, wanted, strict=True):
        expect(metric(page, cell)).to_have_text(str(count))


def expect_address(page, text):
    expect(page).to_have_url(re.compile(re.escape(text)))


def slider(page, name="Threshold"):
    return page.get_by_role("slider", name=name, exact=True)


def drag(page, positions, name="Threshold"):
    """Yields at each position along the track with the mouse still down, then lets go."""
    slider(page, name).scroll_into_view_if_needed()
    box = slider(page, name).bounding_box()
    y = box["y"] + box["height"] / 3
    page.mouse.move(box["x"] + box["width"] / 2, y)
    page.mouse.down()
    for position in positions:
        page.mouse.move(box["x"] + box["width"] * position, y, steps=3)
        yield position
    page.mouse.up()


def type_threshold(page, text):
    metric(page, "threshold").press("ControlOrMeta+a")
    metric(page, "threshold").press_sequentially(text)
    metric(page, "threshold").press("Enter")


def settle(page):
    """Wait until the server has answered the last action, and the page has drawn all of the answer."""
    page.wait_for_function("isSettled()")


def click(page, role, name, **options):
    settle(page)
    page.get_by_role(role, name=name, **options).click()


def upload(page, content, name="predictions.csv", into="Your predictions"):
    expect(page.locator(".cl-panel, .cl-card").first).to_be_visible()
    settle(page)
    data = content.encode() if isinstance(content, str) else content
    field = page.get_by_test_id("stFileUploader").filter(has_text=into).locator("input")
    field.set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def choose(page, label, option):
    settle(page)
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def fill(page, label, text):
    settle(page)
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def open_tab(page, name):
    click(page, "link", name, exact=True)


def share(page, title="Launch review", note="", *, with_rows=False):
    """Returns the link and the owner link."""
    click(page, "button", "Share")
    settle(page)
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Title").fill(title)
    dialog.get_by_label("Note").fill(note)
    if with_rows:
        dialog.get_by_text("see and download the rows").click()
    dialog.get_by_role("button", name="Create link").click()
    return tuple(dialog.locator("code", has_text=mark).text_content() for mark in ("?link=", "?owner="))


def download(page, button):
    with page.expect_download() as started:
        click(page, "button", button)
    return Path(started.value.path()).read_bytes()


def plot_point(page, figure, x, y):
    """Where Plotly drew these coordinates, on the screen."""
    chart = page.locator(f"[data-figure={figure}]")
    expect(chart.locator(".main-svg").first).to_be_visible()
    return chart.evaluate(
        """(chart, [x, y]) => {
            const { xaxis, yaxis } = chart.querySelector(".cl-plot")._fullLayout;
            const area = chart.querySelector(".nsewdrag").getBoundingClientRect();
            const share = (value, [low, high]) => (value - low) / (high - low);
            return [area.left + share(x, xaxis.range) * area.width, area.bottom - share(y, yaxis.range) * area.height];
        }""",
        [x, y],
    )
