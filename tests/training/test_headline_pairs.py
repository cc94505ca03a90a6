import json

from samestory_training.news import headline_pairs, translating

TITLES = [f"Ferry runs aground off {place}" for place in ("Skerrow", "Skerrow Point", "Marlbeck", "Fenwick")]


def pairs_of(tmp_path, language=None):
    feed, out = tmp_path / "feed.jsonl", tmp_path / "pairs.jsonl"
    labels = zip(TITLES, "aabc", strict=True)
    rows = [{"title": title, "event": x, "development": x, "split": "valid"} for title, x in labels]
    feed.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    headline_pairs.main(feed, out, language)
    return [tuple(json.loads(line).values())[:3] for line in out.read_text().splitlines()]


def test_only_two_headlines_of_one_development_are_one_event(tmp_path):
    pairs = pairs_of(tmp_path)
    assert len(pairs) == 6
    assert [{a, b} for a, b, is_same in pairs if is_same] == [set(TITLES[:2])]


def test_translations_keep_the_labels_of_their_originals(tmp_path, monkeypatch):
    monkeypatch.setattr(translating, "translations", lambda titles, _: {x: x.upper() for x in titles})
    translated = set(pairs_of(tmp_path, "German"))
    assert set() < translated < {(a.upper(), b.upper(), is_same) for a, b, is_same in pairs_of(tmp_path)}
