"""What a user does on the page, and what the numbers should then be."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect

EXAMPLES = Path(__file__).parents[2] / "examples"
CELLS = ("tn", "fp", "fn", "tp")
MENUS = {
    "Truth column": "truth",
    "Positive class": "truth",
    "Label": "truth",
    "Score column": "score",
    "Prediction": "score",
    "Report on": "part",
    "Choose a goal's threshold on": "part",
}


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
    reveal_controls(page)
    page.get_by_role(role, name=name, **options).click()


def upload(page, content, name="predictions.csv", into="Your predictions"):
    expect(page.locator(".st-key-data_line")).to_be_attached()
    settle(page)
    data = content.encode() if isinstance(content, str) else content
    field = page.get_by_test_id("stFileUploader").filter(has_text=into).locator("input")
    field.set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def join(page, content, name):
    load_from(page, "Join another file")
    upload(page, content, name, into="the same ids")


def line(page):
    """The line that says what is in view."""
    return page.locator(".st-key-data_line")


def reveal_controls(page):
    """On a phone, a link keeps the header and the line one step away."""
    settle(page)
    closed = page.locator(".cl-controls:not([open]) summary")
    if closed.is_visible():
        closed.click()


def open_menu(page, part):
    """A part of the line: file, truth, score, part, load or add_filter. Returns what opens."""
    reveal_controls(page)
    key = part if part in ("load", "add_filter") else f"line_{part}"
    page.locator(f".st-key-{key}").get_by_test_id("stPopoverButton").click()
    return page.get_by_test_id("stPopoverBody")


def load_from(page, way):
    open_menu(page, "load").get_by_role("button", name=way).click()


def open_example(page, title):
    open_menu(page, "file").get_by_role("link", name=title).click()


def open_my_work(page):
    click(page, "link", "My work")


def choose(page, label, option):
    """From any list, those in the line's menus included."""
    settle(page)
    within = open_menu(page, MENUS[label]) if label in MENUS else page
    within.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def give_role(page, column, role):
    """On the Data page."""
    settle(page)
    page.get_by_label(f"Role of {column}", exact=True).select_option(label=role)


def add_filter(page, column, *values, **ends):
    """Either values, or ends by their labels: add_filter(page, "age", **{"At least": "40"})."""
    menu = open_menu(page, "add_filter")
    settle(page)
    menu.get_by_role("combobox", name="Column").click()
    page.get_by_role("option", name=column, exact=True).click()
    expect(menu.get_by_role("button", name="Apply")).to_be_visible()
    settle(page)
    for value in values:
        menu.get_by_text(value, exact=True).click()
    for label, text in ends.items():
        menu.get_by_label(label, exact=True).fill(text)
    menu.get_by_role("button", name="Apply").click()


def fill(page, label, text):
    settle(page)
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def open_tab(page, name):
    click(page, "link", name, exact=True)


def share(page, title="Launch review", note="", *, with_rows=False):
    """Returns the link."""
    click(page, "button", "Share")
    settle(page)
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Title").fill(title)
    dialog.get_by_label("Note").fill(note)
    if with_rows:
        dialog.get_by_text("see and download the rows").click()
    settle(page)
    dialog.get_by_role("button", name="Create link").click()
    return dialog.locator("code", has_text="?link=").text_content()


def export(page):
    """Open the dialog, with its other files unfolded."""
    expect(page.locator(".cl-panel")).to_be_visible()
    click(page, "button", "Export")
    page.get_by_role("dialog").get_by_text("Other files").click()
    expect(page.get_by_role("button", name="All numbers")).to_be_visible()
    return page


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
