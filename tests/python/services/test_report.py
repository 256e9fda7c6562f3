"""The morning report, in a real browser."""

import pytest
from playwright.sync_api import sync_playwright

from servers import program
from shop import ITEMS, day, item, sale

HOSTILE = "<img src=x onerror=alert(1)></svg><script>alert(2)</script>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("browser", "chromium"), args=["--disable-quic"])


def opened(browser, path, width):
    page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert requests == [path.as_uri()]
    assert page.locator("script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    return page


@pytest.mark.parametrize("width", [1280, 390])
def test_a_good_night(browser, second, width):
    second.cli("report", "--out", second.folder / "out" / "page.html")
    page = opened(browser, second.folder / "out" / "page.html", width)
    assert page.locator("h1").inner_text().startswith(f"{day(2)} is published")
    assert page.locator("h1").bounding_box()["y"] < 100
    assert page.locator("section > svg").count() == 5
    assert page.locator("tr", has_text="SALES").first.inner_text().split() == ["SALES", "3", "2", "1", "0", "0"]
    assert "rejects admit" in page.locator("tr", has_text="unknown_item").inner_text()
    assert "s2" in page.locator("tr", has_text="007").inner_text()


def test_a_failed_run_refreshes_it_and_text_stays_text(browser, shop):
    shop.night(2, PRODUCT=[*ITEMS[:2], item("NA", "s3", "c3", HOSTILE)], SALES=[sale("x", "NA", "1", 2, 1)])
    shop.night(3, SALES=[sale("x", "7", "1", 3, HOSTILE)], code=1)
    page = opened(browser, shop.home / "report.html", 390)
    assert page.locator("h1").inner_text() == f"{day(3)} failed."
    assert "<img src=x" in page.locator("header pre").inner_text()
    assert page.locator("svg text", has_text="<img src=x").count() == 1


def test_an_empty_home_has_a_report(empty):
    empty.cli("report")
    assert "No night has been run" in (empty.home / "report.html").read_text()
