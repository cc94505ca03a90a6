"""pinned.json holds what the shipped trees were fitted on. A library that changes it needs a new pipeline."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samestory.analysis.article import analyse
from samestory.analysis.lexicon import Lexicon
from samestory.scoring.features import lexical_features
from samestory.text.cleaning import has_words, plain_text
from samestory.text.content import Content
from samestory.text.en_v1 import EN_V1
from samestory.text.en_v2 import EN_V2
from samestory.text.pipelines import PIPELINES
from samestory.text.world_v1 import WORLD_V1
from tests.articles import BANK, FERRY

PINNED = json.loads(Path(__file__).with_name("pinned.json").read_text(encoding="utf-8"))


def terms(pipeline, text):
    return [pipeline.term_of(token)[0] for token in pipeline.tokens_of(text)]


def reading(pipeline, text):
    found = [(token, *pipeline.term_of(token)) for token in pipeline.tokens_of(text)]
    cues = [pipeline.cue_of(*each) for each in found]
    return " ".join(
        f"{term}/{kind:d}/{alias}/{role:d}"
        for (_, term, kind), (alias, role) in zip(found, cues, strict=True)
    )


@pytest.mark.parametrize("name", ["en.v2", "world.v1"])
def test_terms_and_cues_are_as_pinned(name):
    assert {text: reading(PIPELINES[name], text) for text in PINNED[name]} == PINNED[name]


def test_en_v2_keeps_the_terms_that_a_stored_index_holds():
    text = f"{FERRY['text']} {BANK['text']}"
    assert terms(EN_V2, text) == terms(EN_V1, text)


@pytest.mark.parametrize(
    "spellings",
    [
        ("1200", "1,200", "1.200", "1 200", "١٢٠٠", "१२००", "１２００"),
        ("5.1", "5,10", "٥٫١"),
        ("four", "четыре", "cuatro", "vier", "๔"),
        ("Tuesday", "вторник", "Dienstag", "周二", "火曜日", "الثلاثاء"),
        ("Zarechensk", "Зареченске", "Зареченска"),
        ("الحكومة", "والحكومة", "للحكومة", "حُكومة"),
        ("ממשלה", "הממשלה", "ולממשלה"),
        ("정부", "정부는", "정부가"),
        ("İstanbul", "ISTANBUL", "Istanbul"),
    ],
    ids=range(9),
)
def test_world_gives_one_term_to_the_spellings_of_one_thing(spellings):
    assert len({tuple(terms(WORLD_V1, each)) for each in spellings}) == 1


@pytest.mark.parametrize(
    "spellings",
    [("Trump", "Трампа", "ترامب", "טראמפ", "Τραμπ"), ("Johnson", "Джонсон", "جونسون")],
    ids=range(2),
)
def test_a_name_keeps_its_alias_in_another_script(spellings):
    assert len({WORLD_V1.cue_of(each, *WORLD_V1.term_of(each)).alias for each in spellings}) == 1


def test_scripts_without_spaces_are_split_into_words():
    assert {"爆炸", "3", "受伤"} <= set(terms(WORLD_V1, "化工厂发生爆炸造成三人受伤"))
    assert "สะพาน" in terms(WORLD_V1, "สะพานถล่มในกรุงเทพ")
    assert WORLD_V1.story_of(Content("", "发生爆炸。原因不明。")).sentences == ("发生爆炸。", "原因不明。")


@settings(max_examples=200)
@given(st.text(max_size=40).map(plain_text).filter(has_words), st.sampled_from([EN_V2, WORLD_V1]))
def test_any_text_has_tokens_as_written_and_matches_itself(text, pipeline):
    assert all(token in text for token in pipeline.tokens_of(text))
    analysis = analyse(Content("", text), Lexicon(pipeline, [], np.zeros(0), np.zeros(0)))
    features = lexical_features([(analysis, analysis)])
    assert features["tfidf_cosine"][0] == pytest.approx(1)
    assert not features["other_serial"][0]


def test_the_libraries_of_world_are_imported_only_when_it_reads():
    code = "import sys, samestory.scoring.scorer; print(*{'anyascii', 'icu4py'} & set(sys.modules), end='')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == b""


@pytest.mark.parametrize(
    ("tail", "is_dropped"),
    [
        ("KQZT - Eastern Marl Breaking News, Weather, Closings", True),
        ("Tarvik, North Shore News & Weather KQZ.com", True),
        ("KQZ Action News 5 - Tarvik, Marl", True),
        ("NBC 7 - KQZT", True),
        ("NBC 7 anchor is among the injured", False),
        ("Veteran NBC 7 Anchor Is Among The Injured", False),
        ("more news, weather and travel delays to come", False),
    ],
)
def test_a_stations_tagline_is_no_part_of_a_title(tail, is_dropped):
    headline = "Ferry runs aground off Kirkwall"
    title = f"{headline} - {tail}"
    assert EN_V2.story_of(Content(title, "")).title == (headline if is_dropped else title)
