"""Two browsers, on plain http at a host name that is not loopback, as a team runs it."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.browser.test_sharing import WITH_IDS, uploaded
from tests.driving import ROOT, Server

PEOPLE = "id,actual,score,desk,payroll,gossip\n" + "".join(
    f"secret-{row},{row % 2},{0.9 if row % 4 == 1 else 0.2},{'ab'[row // 4]},{row // 2},secret-gossip-{row}\n"
    for row in range(8)
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("team") / "home"
    shutil.copytree(ROOT / "tests/store/format_1", home)
    with Server.cutline(home, "--host", "0.0.0.0") as server:
        yield f"http://team.test:{server.port}"


def listening(new_page):
    """A page, and all that the server has sent it."""
    page, received = new_page("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(bytes(frame))))
    return page, received


def my_work(page, site):
    tab = page.context.new_page()
    tab.add_init_script(f"{(ROOT / 'tests/browser/line.js').read_text()}watchLine(0);")
    tab.goto(f"{site}/work")
    expect(tab.get_by_role("heading", name="Links")).to_be_visible()
    return tab


def item(page, title):
    return page.locator(".cl-item").filter(has_text=f"Delete “{title}”")


def delete(page, title):
    item(page, title).get_by_text("Delete", exact=True).click()
    expect(page.get_by_text(f"Delete “{title}”?")).to_be_visible()
    do.click(page, "button", "Delete it")
    expect(page.get_by_role("alert")).to_have_text(f"“{title}” was deleted.")


def clipboard(page):
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'paste'}))")
    page.evaluate("document.querySelector('#paste').focus()")
    page.keyboard.press("ControlOrMeta+v")
    return page.locator("#paste").input_value()


def test_a_guest_gets_the_numbers_and_no_rows_or_other_columns(new_page, site):
    owner = uploaded(new_page(site), PEOPLE)
    address = owner.url
    for query, counts in (('where=["id=secret-1"]', None), ('where=["desk=a"]', [2, 0, 1, 1])):
        owner.goto(f"{address}&{query}")
        expect(owner.get_by_text(f"{sum(counts or [1])} of 8").first).to_be_visible()

    guest, received = listening(new_page)
    guest.goto(owner.url)
    do.expect_counts(guest, [2, 0, 1, 1])
    assert guest.get_by_role("button", name="Share").count() == 0
    do.export(guest)
    received.append(do.download(guest, "All numbers") + do.download(guest, "Live report"))
    assert guest.get_by_role("button", name="Rows as").count() == 0
    for page in ("rows", "data"):
        guest.goto(address.replace("/?", f"/{page}?"))
        expect(guest.get_by_role("alert").first).to_be_visible()
    assert not re.search(b"secret-|payroll|gossip", b"".join(received))

    for query, words in (('where=["payroll>=2"]', "There is no column"), ('where=["id=secret-1"]', "only the owner")):
        guest.goto(f"{address}&{query}")
        expect(guest.get_by_role("alert").first).to_contain_text(words)
    assert "gossip" not in guest.content()
    expect(my_work(guest, site).get_by_text("Files that you load appear here")).to_be_visible()


def test_an_address_copied_on_groups_has_the_column_that_the_page_chose(new_page, site):
    owner = uploaded(new_page(site), PEOPLE)
    do.open_tab(owner, "Groups")
    do.expect_address(owner, "group=desk")
    do.settle(owner)
    expect(new_page(owner.url).get_by_role("combobox", name="Group by")).to_have_value("desk")


def test_a_link_keeps_its_filter_and_class_names_and_no_other_column(new_page, site):
    author = uploaded(new_page(site), PEOPLE)
    author.goto(f'{author.url}&where=["desk=b"]')
    do.expect_counts(author, [2, 0, 1, 1])
    do.click(author, "button", "Share")
    do.settle(author)
    author.get_by_label("What is “1”?").fill("swindle")
    author.get_by_role("button", name="Create link").click()
    do.click(author, "button", "Copy link")
    expect(author.get_by_role("button", name="Copied")).to_be_visible()
    author.keyboard.press("Escape")
    do.expect_address(author, "swindle")
    link = clipboard(author)
    assert link.startswith(f"{site}/?link=")

    recipient, received = listening(new_page)
    recipient.goto(f"{link}).")
    do.expect_counts(recipient, [2, 0, 1, 1])
    expect(recipient.locator(".cl-row-positive")).to_have_text("swindle")
    assert not re.search(b"secret-|payroll", b"".join(received))
    recipient.goto(f'{link}&where=["payroll>=2"]')
    expect(recipient.get_by_role("alert").first).to_contain_text("There is no column")


def test_deleted_means_deleted(new_page, site):
    author = uploaded(new_page(site), WITH_IDS)
    address, link = author.url, do.share(author, with_rows=True)
    recipient = new_page(link)
    do.export(recipient)
    with recipient.expect_request(re.compile("_download")) as asked:
        assert b"secret-c" in do.download(recipient, "Rows as CSV")
    assert author.evaluate("url => fetch(url).then(response => response.status)", asked.value.url) == 404

    work = my_work(author, site)
    expect(item(work, "Launch review")).to_contain_text("rows are shared")
    delete(work, "predictions.csv")
    author.goto(address)
    expect(author.get_by_role("alert")).to_contain_text("This data is not here")
    assert b"secret-c" in do.download(recipient, "Rows as CSV")

    delete(work, "Launch review")
    do.click(recipient, "button", "Rows as CSV")
    expect(recipient.get_by_role("alert")).to_contain_text("This link does not open anything")


def test_work_reopens_as_it_was_left_under_its_title(new_page, site):
    page = new_page(site)
    do.settle(page)
    expect(page.get_by_role("link", name="My work")).to_have_count(0)
    bare = uploaded(page, PEOPLE).url
    do.open_my_work(page)
    expect(item(page, "predictions.csv")).to_contain_text("expires on")
    do.fill(page, "Title of predictions.csv", "<b>Desk</b> A")
    expect(item(page, "<b>Desk</b> A")).to_contain_text("kept until you delete it")

    page.goto(bare.replace("/?", "/decide?") + '&threshold=0.15&goal=f1&where=["desk=a"]&pins=[["Strict",0.8]]')
    expect(do.line(page)).to_contain_text("<b>Desk</b> A")
    do.open_my_work(page)
    entry = item(page, "<b>Desk</b> A")
    for words in ("Threshold 0.15", "highest F1", "1 pin", "Catches 100%", "desk is a"):
        expect(entry).to_contain_text(words)
    entry.get_by_role("button", name="Copy address").click()
    assert "threshold=0.15" in clipboard(page)
    entry.get_by_role("link", name="Open").click()
    expect(page).to_have_url(re.compile(r"/decide\?.*desk.*threshold=0.15.*Strict.*goal=f1"))

    page.goto(bare)
    do.expect_counts(page, [0, 2, 0, 2])
    do.expect_address(page, "goal=f1")
    do.expect_counts(new_page(bare), [4, 0, 2, 2])


def test_an_old_owner_link_adds_its_link_and_work_is_carried_to_another_browser(new_page, site):
    laptop = new_page(f"{site}/manage?owner={'0' * 32}")
    expect(laptop).to_have_url(f"{site}/work")
    laptop.reload()
    expect(item(laptop, "Two models")).to_be_visible()
    do.click(laptop, "button", "Use in another browser")
    phone = new_page(laptop.locator("code", has_text="owner=").text_content())
    expect(phone).to_have_url(f"{site}/work")
    item(phone, "Two models").get_by_role("link", name="Open").click()
    expect(phone.get_by_role("heading", name="Two models")).to_be_visible()


def test_the_printed_address_makes_its_opener_the_owner_also_after_a_restart(new_page, tmp_path):
    (tmp_path / "predictions.csv").write_text(PEOPLE)
    with Server.cutline(tmp_path, tmp_path / "predictions.csv") as server:
        page = new_page(server.printed_address)
        do.expect_counts(page, [4, 0, 2, 2])
        address = page.url
        assert "owner" not in address
        page.goto("about:blank")
        server.kill()
        server.command = server.command[:-1]
        (tmp_path / "predictions.csv").unlink()
        server.start()
        page.goto(address.replace("/?", "/rows?") + "&cell=fn")
        expect(page.get_by_text("secret-gossip-3")).to_be_visible()
