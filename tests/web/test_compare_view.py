import json
import os
import subprocess

import pytest
from playwright.sync_api import expect

from tests.servers import running_server

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True}


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def verdict(page, subject="Event"):
    return region(page, subject).get_by_role("heading")


def compare(page, a, b):
    page.get_by_label("Text of article A").fill(a)
    page.get_by_label("Text of article B").fill(b)
    page.get_by_role("button", name="Compare", exact=True).click()


def run_curl(page, **environment):
    page.get_by_text("The same with curl").click()
    command = region(page, "the event request").inner_text()
    environment = os.environ | {"no_proxy": "127.0.0.1"} | environment
    return json.loads(
        subprocess.run(["sh"], input=command, env=environment, capture_output=True, text=True).stdout
    )


def test_each_example_shows_what_its_name_promises(visit):
    page = visit()
    for name, verdicts in [
        ("One event, two reporters", "Same event. Same topic."),
        ("Look-alike events", "Different events. Same topic."),
        ("A wire reprint", "A copy. Same topic."),
        ("Only the topic", "Different events. Same topic."),
        ("Unrelated", "Different events. Different topics."),
    ]:
        page.get_by_role("button", name=name).click()
        expect(page.get_by_role("status")).to_have_text(verdicts)
    expect(region(page, "Topic")).to_contain_text("sports")


def test_shared_and_differing_details_are_marked(visit):
    page = visit()
    a = "On Monday the mayor, Zoë Ferreby, said that 1,200 homes in Aldwick had flooded, and 1 school."
    b = "On Friday the mayor, Zoe Ferreby, said that 200 homes in Brenton had flooded, and 1 school."
    compare(page, a, b)
    left, right = region(page, "Article A, highlighted"), region(page, "Article B, highlighted")
    expect(left.locator("mark.shared")).to_have_text(["Zoë Ferreby", "1"])
    expect(left.locator("mark.differs")).to_have_text(["Monday", "1,200", "Aldwick"])
    expect(right.locator("mark.shared")).to_have_text(["Zoe Ferreby", "1"])
    expect(right.locator("mark.differs")).to_have_text(["Friday", "200", "Brenton"])
    assert (left.text_content(), right.text_content()) == (a, b)


def test_markup_and_shell_syntax_stay_text(visit):
    page = visit()
    text = '<b>Aldwick\'s</b> <img src="photo.png"> fire cost $HOME `echo 5` \\n\nJSON\n&amp; more'
    compare(page, text, "A fire in Aldwick")
    reading = region(page, "Article A, highlighted")
    assert reading.text_content() == text
    assert reading.locator("b, img").count() == 0
    with page.expect_response("**/similarity/granular") as sent:
        page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.locator("#compare-result")).to_have_attribute("aria-busy", "false")
    assert run_curl(page) == sent.value.json()


def test_it_works_from_the_keyboard(visit):
    page = visit()
    for _ in range(4):  # the two views, the reference, the first example
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(verdict(page)).to_have_text("Same event")
    for _ in range(5):
        page.keyboard.press("Tab")
    for text in ("Rovers win the cup", "Kofi Brandt scored twice on Saturday."):
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    expect(page.get_by_role("status")).to_have_text("Edited since the last comparison.")
    page.keyboard.press("Control+Enter")
    expect(verdict(page)).to_have_text("Different events")


@pytest.mark.parametrize("method", ["fast", "paper"])
def test_another_method_is_asked_at_once(visit, method):
    page = visit()
    page.get_by_role("button", name="A wire reprint").click()
    expect(verdict(page)).to_be_visible()
    page.get_by_label("Method").select_option(method)
    expect(page.locator("#compare-result")).to_have_attribute("aria-busy", "false")
    assert run_curl(page)["model"]["method"] == method


def test_faults_name_the_article(visit):
    page = visit()
    compare(page, "A fire in Aldwick", " ")
    expect(page.get_by_role("alert")).to_have_text("Article B needs a headline or a text.")
    compare(page, "?!", "A fire in Aldwick")
    expect(page.get_by_role("alert")).to_contain_text("Article A: the article needs")


def test_a_busy_server_is_asked_again_and_a_lost_one_is_named(visit):
    page = visit()
    page.route("**/granular", lambda route: route.fulfill(status=429, headers={"Retry-After": "0"}), times=1)
    page.get_by_role("button", name="A wire reprint").click()
    expect(verdict(page)).to_have_text("A copy")
    page.context.set_offline(True)
    page.get_by_role("button", name="Unrelated").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(verdict(page)).to_be_hidden()


def test_a_model_with_one_task_still_answers_it(visit):
    page = visit()
    page.route("**/abstract", lambda route: route.fulfill(status=422, json={"code": "task_not_trained"}))
    page.get_by_role("button", name="A wire reprint").click()
    expect(verdict(page)).to_have_text("A copy")
    expect(region(page, "Topic")).to_contain_text("trained without topic labels")


def test_it_fits_a_phone_in_dark_mode(visit):
    page = visit(color_scheme="dark", **PHONE)
    compare(page, "Aldwick fire " + "x" * 300, "A fire in Aldwick on Monday")
    expect(verdict(page)).to_be_in_viewport()
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360
    background = page.evaluate("() => getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
    assert max(map(int, background)) < 50


def test_the_key_is_asked_for_once_and_never_shown(visit):
    with running_server(env={"SAMESTORY_API_KEY": "open-sesame"}) as server:
        page = visit(url=server.url)
        page.get_by_role("button", name="A wire reprint").click()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_role("alert")).to_have_text("This server needs an API key.")
        page.get_by_role("button", name="A wire reprint").click()
        for key in ("wrong", "open-sesame"):
            expect(page.get_by_role("dialog")).to_be_visible()
            expect(page.get_by_text("refused that key")).to_be_visible(visible=key != "wrong")
            page.get_by_label("API key", exact=True).fill(key)
            page.keyboard.press("Enter")
        expect(verdict(page)).to_have_text("A copy")
        page.reload()
        page.get_by_role("button", name="Unrelated").click()
        expect(verdict(page)).to_have_text("Different events")
        assert "open-sesame" not in page.content()
        assert run_curl(page, SAMESTORY_API_KEY="open-sesame")["relation"] == "different"


def test_a_server_with_several_models_offers_them(visit):
    page = visit()
    page.route("**/info", lambda route: route.fulfill(json={"models": [{"name": "bugs"}, {"name": "news"}]}))
    page.reload()
    models = page.get_by_role("combobox", name="Model")
    expect(models).to_have_value("news")
    models.select_option("bugs")
    with page.expect_request("**/granular") as sent:
        page.get_by_role("button", name="Unrelated").click()
    assert sent.value.post_data_json["model"] == "bugs"
