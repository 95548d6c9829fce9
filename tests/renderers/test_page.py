import pytest

from tests.support.pictures import AWKWARD, AWKWARD_NAME, BRANCHING, WIDE, draw


@pytest.fixture
def show(page, tmp_path):
    def show(body):
        path = tmp_path / "job.html"
        path.write_text(draw(body, "html", tmp_path), encoding="utf-8")
        page.goto(path.as_uri())

    return show


def test_a_click_shows_source_id_and_settings_with_their_origin(page, show):
    show(BRANCHING)
    assert page.locator(".box").count() == 4
    page.locator(".row.warning").click()
    details = page.inner_text("aside")
    assert "parsed.map(abs)" in details
    assert "from set_parallelism at" in details
    assert "warning: parallelism-mismatch" in details
    assert len(page.locator("aside dd").first.inner_text()) == 32


def test_a_click_on_an_edge_gives_every_reason(page, show):
    show(BRANCHING)
    page.locator(".label", has_text="HASH").click()
    assert "asked for by key_by" in page.inner_text("aside")
    assert "slot sharing groups differ (default → heavy)" in page.inner_text("aside")


def test_pan_and_zoom(page, show):
    show(BRANCHING)
    box = page.locator(".box").first
    start = box.bounding_box()
    page.mouse.move(40, 400)
    page.mouse.down()
    page.mouse.move(140, 450)
    page.mouse.up()
    assert box.bounding_box()["x"] == pytest.approx(start["x"] + 100)
    page.click("[data-action=in]")
    assert box.bounding_box()["width"] > start["width"]


def test_light_and_dark(page, show):
    show(BRANCHING)
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.click("[data-action=theme]")
    assert page.evaluate(background) == light


def test_a_large_job_opens_readable_and_can_be_searched(page, show):
    show(WIDE)
    assert page.locator(".box").count() == 201
    assert page.locator(".row").first.bounding_box()["height"] >= 22
    page.fill("input", "step 17.6")
    page.press("input", "Enter")
    found = page.locator(".selected").bounding_box()
    assert 0 < found["x"] < 800
    assert 50 < found["y"] < 750
    assert page.inner_text("aside h2") == "step 17.6"


def test_names_stay_text(page, show):
    show(AWKWARD)
    page.locator(".row").first.click()
    assert page.inner_text("aside h2") == f"Source: {AWKWARD_NAME}"
    assert page.locator("script").count() == 1
