"""released.json holds what df327ff gave. If one of these fails, stored bundles have changed their meaning."""

import hashlib
import json
from pathlib import Path

from samestory.text.content import Content
from samestory.text.en_v1 import EN_V1, wordlists

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())


def test_terms_and_stems_are_as_released():
    # Many of the words are those on which versions of the Snowball stemmer disagree.
    terms = {token: EN_V1.term_of(token) for token in RELEASED["terms"]}
    assert {token: f"{term} {kind.name}" for token, (term, kind) in terms.items()} == RELEASED["terms"]


def test_notices_and_tokens_are_as_released():
    for case in RELEASED["stories"]:
        story = EN_V1.story_of(Content(case["title"], case["text"]))
        assert " ".join(EN_V1.tokens_of(story.whole)) == case["tokens"]


def test_word_lists_are_as_released():
    lists = {
        name: sorted(words.items() if isinstance(words, dict) else words)
        for name, words in vars(wordlists).items()
        if name.isupper() and not name.startswith("_")
    }
    assert hashlib.sha256(json.dumps(lists, sort_keys=True).encode()).hexdigest() == RELEASED["word_lists"]
