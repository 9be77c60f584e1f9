from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser import actions as do
from tests.driving import Server
from tests.support import SMALL

WITH_IDS = "id,actual,score\nsecret-a,0,.1\nsecret-b,0,.7\nsecret-c,1,.4\nsecret-d,1,.9\n"


def uploaded(page, content=SMALL):
    do.upload(page, content)
    do.expect_address(page, "?data=")
    expect(page.get_by_text("predictions.csv").first).to_be_visible()
    return page


def test_address_and_link_survive_a_killed_server(new_page, tmp_path):
    with Server.cutline(tmp_path) as server:
        page = uploaded(new_page(server.url))
        do.expect_counts(page, [4, 3, 1, 2])
        list(do.drag(page, [0.4, 0.25]))
        do.expect_address(page, "threshold=0.25")
        do.click(page, "button", "Pin", exact=True)
        do.fill(page, "Name of pin 1", "Cautious")
        do.expect_address(page, "Cautious")
        working = page.url
        link = do.share(page, "Launch <b>review</b>", "Look at the *misses*.")
        expect(page.get_by_text("cutline --host 0.0.0.0")).to_be_visible()
        page.close()
        server.kill()
        server.start()

        deep = new_page(working.replace("/?", "/calibration?"))
        expect(do.metric(deep, "threshold")).to_have_value("0.25")
        do.open_tab(deep, "Threshold")
        do.expect_counts(deep, [2, 5, 0, 3])
        recipient = new_page(link)
        do.expect_counts(recipient, [2, 5, 0, 3])
        expect(recipient.get_by_role("heading", name="Launch <b>review</b>")).to_be_visible()
        expect(recipient.get_by_text("Look at the *misses*.")).to_be_visible()
        expect(recipient.get_by_label("Name of pin 1")).to_have_value("Cautious")


def test_a_recipient_explores_but_cannot_alter_or_take_the_rows(visit, new_page, server):
    author = uploaded(visit(), WITH_IDS)
    working_id = parse_qs(urlsplit(author.url).query)["data"][0]
    link = do.share(author)
    link_id = link.rpartition("=")[2]

    recipient, received = new_page("about:blank"), []
    recipient.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(bytes(frame))))
    recipient.goto(link)
    do.expect_counts(recipient, [1, 1, 1, 1])
    assert recipient.get_by_role("link", name="Data", exact=True).count() == 0
    assert recipient.get_by_role("combobox", name="Truth column").count() == 0
    list(do.drag(recipient, [0.3]))
    do.expect_address(recipient, "threshold=0.3")
    do.expect_counts(new_page(link), [1, 1, 1, 1])

    variation = do.share(recipient, "My idea")
    assert recipient.get_by_text("see and download the rows").count() == 0
    do.expect_counts(new_page(variation), [1, 1, 0, 2])
    recipient.keyboard.press("Escape")
    do.click(recipient, "link", "Back to the shared view")
    do.expect_counts(recipient, [1, 1, 1, 1])

    do.export(recipient)
    taken = do.download(recipient, "Live report") + do.download(recipient, "All numbers")
    assert recipient.get_by_role("button", name="Rows as CSV").count() == 0
    refusals = {
        f"rows?link={link_id}&shows_rows=true": "rows are shown to its owner",
        f"data?link={link_id}": "Only its owner",
        f"rows?data={link_id}": "This data is not here",
        f"manage?owner={link_id}": "That address added nothing",
    }
    for path, words in refusals.items():
        recipient.goto(f"{server.url}/{path}")
        expect(recipient.get_by_role("alert")).to_contain_text(words)
    seen = b"".join(received) + taken
    assert b"Launch review" in seen
    for secret in (working_id, "secret-"):
        assert secret.encode() not in seen


def test_rows_are_shared_only_when_ticked(visit, new_page):
    link = do.share(uploaded(visit(), WITH_IDS), with_rows=True)
    recipient = new_page(link)
    recipient.locator("[data-cell=fn]").click()
    expect(recipient.get_by_role("cell", name="secret-c")).to_be_visible()


def test_a_column_taken_off_the_list_reaches_no_recipient(visit, new_page):
    author = uploaded(visit(), "id,actual,score,amount\na,0,.1,7701\nb,0,.7,7702\nc,1,.4,7703\nd,1,.9,7704\n")
    do.click(author, "button", "Share")
    do.settle(author)
    author.get_by_text("see and download the rows").click()
    expect(author.get_by_text("Other columns to show")).to_be_visible()
    do.settle(author)
    author.get_by_role("button", name="Remove amount").click()
    do.click(author, "button", "Create link")
    recipient = new_page(author.locator("code", has_text="?link=").text_content())
    do.export(recipient)
    assert do.download(recipient, "Rows as CSV").decode("utf-8-sig").split()[:2] == [
        "id,line,actual,predicted,score,outcome",
        "a,2,0,0,0.1,correct",
    ]


def test_presenting_by_keyboard(visit):
    page = visit()
    do.expect_counts(page, [162, 13, 33, 17])
    do.click(page, "button", "Present")
    expect(page.locator(".is-presenting")).to_be_visible()
    page.wait_for_function("document.fullscreenElement !== null")
    page.keyboard.press("p")
    page.keyboard.press("PageDown")
    assert do.threshold(page) == 0.45
    page.keyboard.press("p")
    expect(page.locator(".cl-pins tbody tr")).to_have_count(2)
    for keys, name in (("Enter", "Bold"), ("Escape", " and more")):
        do.settle(page)
        page.get_by_label("Name of pin 2").press("End")
        page.keyboard.type(name)
        page.keyboard.press(keys)
        expect(page.locator(".cl-pin-name")).to_have_text("Bold")
    page.keyboard.press("1")
    do.expect_counts(page, [162, 13, 33, 17])
    expect(page.locator(".cl-pin-name")).to_be_hidden()
    expect(page.locator("tr.is-here")).to_contain_text("0.5")
    expect(page.get_by_label("Name of pin 2")).to_have_value("Bold")
    page.get_by_text("Metrics", exact=True).press("Enter")
    page.get_by_role("checkbox", name="Lift").press("Space")
    expect(do.metric(page, "lift")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("checkbox", name="Lift")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator(".is-presenting")).to_have_count(0)
    expect(page.locator(".cl-pins tbody tr")).to_have_count(2)
