import httpx

from tests.servers import run_cli, running_server


def test_from_feeds_to_a_served_model(site, world, vectors_file, run, true_answers, save_sheet, tmp_path):
    items = {}
    for article in world[-75:]:
        link = site.article(f"/{article['id']}", article["title"], article["text"])
        item = {"title": article["title"], "link": link, "pubDate": article["published"]}
        items.setdefault(article["topic"], []).append(item)
    feeds = tmp_path / "feeds.txt"
    feeds.write_text(
        "\n".join(f"{site.feed(f'/{topic}.rss', each)} {topic}" for topic, each in items.items())
    )
    news, batch, data, models = (tmp_path / name for name in ("news", "batch", "data", "models"))

    run("collect", feeds, "--out", news, "--once", "--delay", 0)
    run("pairs", news, "--out", batch, "--vectors", vectors_file, "--count", 66)
    sheets = [save_sheet(f"{sheet.stem}.csv", true_answers(sheet)) for sheet in batch.glob("*.xlsx")]
    assert run("labels", batch, *sheets, "--out", data).stdout.count("kappa 1.000") == 2
    training = run_cli("train", data, "--out", models / "mine")
    assert training.returncode == 0, training.stderr

    with running_server("--models", models) as server:

        def is_similar(task, a, b):
            request = {"a": world[a], "b": world[b], "model": "mine"}
            return httpx.post(f"{server.url}/similarity/{task}", json=request, timeout=60).json()["similar"]

        # The last articles are of the test period. Reports come in threes, and topics repeat every nine.
        assert [is_similar("granular", -1, other) for other in (-2, -10)] == [True, False]
        assert [is_similar("abstract", -1, other) for other in (-10, -4)] == [True, False]
