"""The HTML player, through its keys, in a real browser."""

import io
import os
import shutil
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from support import HOSTILE_TITLE, drawn, luma, picture

from puzzlereel.api import render

PICTURE = picture(
    "hanoi", 2, size=(640, 360), fps=Fraction(30), pace=Fraction(3, 10), title=HOSTILE_TITLE
)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    browser = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not browser:
        stop = pytest.fail if os.environ.get("PUZZLEREEL_REQUIRE_BROWSER") else pytest.skip
        stop("The HTML player was NOT tested: install Chromium to run these tests.")
    path = tmp_path_factory.mktemp("player") / "deck.html"
    render("hanoi", 2, output=path, size="640x360", pace=0.3, title=HOSTILE_TITLE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser, args=OFFLINE), path.as_uri()


@pytest.fixture
def page(deck):
    browser, address = deck
    page, trouble = browser.new_page(viewport={"width": 640, "height": 420}), []
    page.on("pageerror", trouble.append)
    page.on("request", lambda r: r.url.startswith(("file:", "blob:", "data:")) or trouble.append(r))
    page.goto(address)
    yield page
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def frames():
    return drawn(PICTURE)


def assert_rests_on(page, frames, name):
    page.wait_for_selector("body[data-state=rest]")
    assert page.url.endswith(f"#{name}")
    shown = Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB")
    exact = len(frames) - 1 if name == "end" else 29 + 9 * name
    near = frames[exact - 2 : exact + 3]
    wrong_pixels = [(abs(luma(np.array(shown)) - luma(frame)) > 70).sum() for frame in near]
    assert wrong_pixels[2] == min(wrong_pixels) < 20


def test_each_key_plays_exactly_one_move(page, frames):
    assert_rests_on(page, frames, 0)
    page.evaluate("""() => {
        window.times = [];
        const draw = CanvasRenderingContext2D.prototype.drawImage;
        CanvasRenderingContext2D.prototype.drawImage = function (video, ...rest) {
            times.push(video.currentTime);
            draw.call(this, video, ...rest);
        };
    }""")
    for move, key in enumerate(["ArrowRight", "Space", "PageDown"], 1):
        page.keyboard.press(key)
        assert_rests_on(page, frames, move)
    assert len(set(page.evaluate("times"))) > 3, "it animated, and did not only jump"
    assert page.get_by_role("status").inner_text() == "3. Move disc 2 from pole 0 to pole 1"
    page.keyboard.press("ArrowLeft")
    assert_rests_on(page, frames, 2)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert_rests_on(page, frames, 5)


def test_fragment_jump_scrubber_and_play(page, frames):
    page.goto(page.url.split("#")[0] + "#6")
    page.reload()
    assert_rests_on(page, frames, 6)
    page.keyboard.press("g")
    page.keyboard.type("4\n")
    assert_rests_on(page, frames, 4)
    page.get_by_role("slider").fill("2")
    assert_rests_on(page, frames, 2)
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    assert page.evaluate("document.querySelector('video').playbackRate") == 4
    assert_rests_on(page, frames, "end")
    page.keyboard.press("f")
    page.wait_for_selector(":fullscreen")


def test_it_fits_a_phone_and_keeps_a_title_as_text(page):
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.title() == HOSTILE_TITLE and page.locator("b").count() == 0
    for control in page.locator("nav > *, canvas").all():
        box = control.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 360 and box["y"] + box["height"] <= 640
