import json
import os
import subprocess

from playwright.sync_api import expect

from tests.web.browsing import button, open_tab, region


def status(page):
    return page.get_by_role("main").get_by_role("status")


def verdict(page, subject="Event"):
    return region(page, subject).get_by_role("heading")


def compare(page, a, b):
    page.get_by_label("Text of article A").fill(a)
    page.get_by_label("Text of article B").fill(b)
    button(page, "Compare", exact=True).click()


def run_curl(page):
    page.get_by_text("The same with curl").click()
    command = region(page, "the event request").inner_text()
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    return json.loads(
        subprocess.run(["sh"], input=command, env=environment, capture_output=True, text=True).stdout
    )


def test_each_example_shows_what_its_name_promises(visit):
    page = visit("/#compare")
    for name, verdicts in [
        ("One event, two reporters", "Same event. Same topic."),
        ("Look-alike events", "Different events. Same topic."),
        ("A wire reprint", "A copy. Same topic."),
        ("Only the topic", "Different events. Same topic."),
        ("Unrelated", "Different events. Different topics."),
    ]:
        button(page, name).click()
        expect(status(page)).to_have_text(verdicts)
    expect(region(page, "Topic")).to_contain_text("sports")


def test_shared_and_differing_details_are_marked(visit):
    page = visit("/#compare")
    a = "On Monday the mayor, Zoë Ferreby, said that 1,200 homes in Aldwick had flooded, and 1 school."
    b = "On Friday the mayor, Zoe Ferreby, said that 200 homes in Brenton had flooded, and 1 school."
    compare(page, a, b)
    left, right = region(page, "Article A, highlighted"), region(page, "Article B, highlighted")
    expect(left.locator("mark.shared")).to_have_text(["Zoë Ferreby", "1"])
    expect(left.locator("mark.differs")).to_have_text(["Monday", "1,200", "Aldwick"])
    expect(right.locator("mark.shared")).to_have_text(["Zoe Ferreby", "1"])
    expect(right.locator("mark.differs")).to_have_text(["Friday", "200", "Brenton"])
    assert (left.text_content(), right.text_content()) == (a, b)


def test_faults_name_the_article(visit):
    page = visit("/#compare")
    compare(page, "A fire in Aldwick", " ")
    expect(page.get_by_role("alert")).to_have_text("Article B needs a headline or a text.")
    compare(page, "?!", "A fire in Aldwick")
    expect(page.get_by_role("alert")).to_contain_text("Article A: the article needs")


def test_a_busy_server_is_asked_again_and_a_lost_one_is_named(visit):
    page = visit("/#compare")
    page.route("**/granular", lambda route: route.fulfill(status=429, headers={"Retry-After": "0"}), times=1)
    button(page, "A wire reprint").click()
    expect(verdict(page)).to_have_text("A copy")
    page.context.set_offline(True)
    button(page, "Unrelated").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    button(page, "Try again").click()
    expect(verdict(page)).to_have_text("Different events")


def test_a_model_with_one_task_still_answers_it(visit):
    page = visit("/#compare")
    page.route("**/abstract", lambda route: route.fulfill(status=422, json={"code": "task_not_trained"}))
    button(page, "A wire reprint").click()
    expect(verdict(page)).to_have_text("A copy")
    expect(region(page, "Topic")).to_contain_text("trained without topic labels")


def test_html_is_shown_as_its_article_and_shell_syntax_stays_text(visit):
    page = visit("/#compare")
    words = "Aldwick's fire cost $HOME `echo 5` \\n"
    html = (
        f'<style>.Aldwick {{ top: 5px }}</style><p><b>{words}</b><img src="photo.png"> &lt;i&gt;</p>\nJSON\n'
    )
    with page.expect_response("**/similarity/granular") as sent:
        compare(page, html, "A fire in Aldwick")
    reading = region(page, "Article A, highlighted")
    expect(reading).to_contain_text(words)
    expect(reading).not_to_contain_text("5px")
    assert reading.locator("b, i, img").count() == 0
    assert run_curl(page) == sent.value.json()


def test_the_method_and_threshold_are_asked_at_once_and_explained(visit):
    page = visit("/#compare")
    button(page, "Look-alike events").click()
    expect(verdict(page)).to_have_text("Different events")
    page.get_by_role("spinbutton", name="Threshold").fill("0")
    page.keyboard.press("Control+Enter")
    expect(verdict(page)).to_have_text("Same event")
    with page.expect_request("**/granular") as sent:
        page.get_by_role("combobox", name="Method").select_option("paper")
    assert sent.value.post_data_json["method"] == "paper"
    page.locator("summary:visible", has_text="What these mean").click()
    expect(page.get_by_role("definition").filter(has_text="TF-IDF cosine")).to_be_visible()


def test_a_pair_has_an_address_and_nothing_typed_is_lost(visit):
    page = visit("/#compare")
    page.get_by_label("Date of article A").fill("2025-05-05")
    compare(page, "Ferry aground off Skerrow Point & 214 rescued", "Rovers win the cup #1")
    expect(verdict(page)).to_have_text("Different events")
    shared = visit("/#" + page.url.partition("#")[2])
    expect(region(shared, "Article B, highlighted")).to_have_text("Rovers win the cup #1")
    page.get_by_label("Text of article A").fill("Edited")
    expect(status(page)).to_have_text("Edited since the last comparison.")
    open_tab(page, "Group a file")
    open_tab(page, "Compare two")
    page.reload()
    button(page, "Unrelated").click()
    with page.expect_request(lambda request: "Edited" in (request.post_data or "")) as sent:
        button(page, "Undo").click()
    assert sent.value.post_data_json["a"] == {"text": "Edited", "published": "2025-05-05"}
