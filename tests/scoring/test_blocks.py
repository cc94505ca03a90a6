"""A block gives each article and pair what it would get alone, to the last bit."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samestory.analysis.article import analyse, analyse_many
from samestory.analysis.lexicon import Lexicon
from samestory.records.article import Article
from samestory.scoring.features import lexical_features
from samestory.text.content import Content
from samestory.text.pipelines import PIPELINES

CONTENTS = [
    Content("Kirkwall Ferry Runs Aground Off Shapinsay With 84 Aboard", ""),
    Content("84 aboard as ferry runs aground near Kirkwall", ""),
    Content("Orkney Islands Council", ""),
    Content("North Isles Ferries cut sailings in week 12", ""),
    Content("3 of the OIC fleet lie idle as fares rise", ""),
    Content("To be or not", ""),
    Content("", "On Monday the Kirkwall ferry ran aground. Nobody was hurt, said Ann Flett."),
    Content("Ferry aground", " ".join(f"The Kirkwall ferry lost {day} sailings." for day in range(90))),
    Content("渡轮在柯克沃尔搁浅", ""),
]


@pytest.fixture(params=["news", "world"])
def lexicon(request, engine):
    return engine.bundle(request.param).task("granular").lexicon


def parts(analysis):
    tables = (analysis.terms, analysis.phrases, analysis.cues)
    arrays = [getattr(table, name).tobytes() for table in tables for name in ("keys", "weights", "totals")]
    return analysis.length, analysis.warnings, arrays


def test_an_analysis_does_not_depend_on_its_companions(lexicon):
    together = analyse_many(CONTENTS * 4, lexicon)
    assert list(map(parts, together)) == [parts(analyse(each, lexicon)) for each in CONTENTS] * 4


def test_features_do_not_depend_on_the_other_pairs(lexicon):
    pairs = list(product(analyse_many(CONTENTS, lexicon), repeat=2))
    alone = [lexical_features([pair]) for pair in pairs]
    for name, values in lexical_features(pairs).items():
        np.testing.assert_array_equal(values, [each[name][0] for each in alone], err_msg=name)


def test_a_kept_vector_stands_in_for_the_encoder(engine):
    scorer = engine.scorer()
    a, b = scorer.analyse_articles([Article.of(each.title) for each in CONTENTS[:2]])
    kept = replace(a, vector=-scorer.embeddings([b])[0])
    assert scorer.score([(kept, b)]).features["embedding_cosine"][0] == pytest.approx(-1, abs=1e-5)


PIECES = [
    *' \n\t.,:#"',
    " ",
    " ",
    "May",
    "in",
    "U.S",
    "A",
    "ferry",
    "3",
    "12",
    "000",
    "٣٣٣",
    "渡轮",
    "三",
    "नाव",
]


@pytest.mark.parametrize("pipeline", PIPELINES.values(), ids=PIPELINES)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_reading_between_spaces_gives_the_pipelines_tokens(pipeline, text):
    lexicon = Lexicon(pipeline, [], np.zeros(0), np.zeros(0))
    assert lexicon.read(text).tobytes() == lexicon.look_up(pipeline.tokens_of(text)).tobytes()
