import pytest
from playwright.sync_api import expect


def test_the_page_may_load_only_from_its_own_server(client):
    reply = client.get("/")
    assert reply.headers["Content-Type"] == "text/html; charset=utf-8"
    directives = [part.split() for part in reply.headers["Content-Security-Policy"].split(";")]
    assert ["default-src", "'none'"] in directives
    assert {source for _, *sources in directives for source in sources} == {"'self'", "'none'"}


def test_an_unchanged_file_is_not_sent_again(client):
    tag = client.get("/static/scripts/main.js").headers["ETag"]
    assert client.get("/static/scripts/main.js", headers={"If-None-Match": tag}).status_code == 304
    assert client.get("/static/scripts/api.js", headers={"If-None-Match": tag}).status_code == 200


@pytest.mark.parametrize("name", ["absent.js", "scripts", "%2e%2e/errors.py"])
def test_only_the_pages_own_files_are_served(client, name):
    reply = client.get(f"/static/{name}")
    assert (reply.status_code, reply.headers["Content-Type"]) == (404, "application/problem+json")


def test_the_reference_works_without_another_host(visit):
    page = visit("/docs")
    page.get_by_role("button", name="/health").first.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"status": "ok"')


def test_a_page_of_another_origin_cannot_write(browser, server, empty):
    """The same server under another name is another site."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(server.url.replace("127.0.0.1", "localhost") + "/health")
        post = "([url, body]) => fetch(url, { method: 'POST', mode: 'no-cors', body }).then(() => {})"
        with page.expect_response("**/articles") as reply:
            body = '{"articles": [{"id": 1, "title": "A ferry runs aground"}]}'
            page.evaluate(post, [f"{server.url}/collections/{empty.name}/articles", body])
    assert reply.value.status == 403
    assert empty.client.get(f"/collections/{empty.name}").status_code == 404
