"""A first lexicon for a hundred languages, from the frequencies in a multilingual encoder's tokenizer."""

import json
from collections import Counter

import numpy as np

from samestory.analysis.lexicon import Lexicon
from samestory.encoding.encoder import EncoderSpec
from samestory.encoding.hub import reading
from samestory.text.pipeline import Kind, Pipeline
from samestory.text.world_v1.segments import script_of
from samestory.text.world_v1.stems import UNINFLECTED

_WORD_START = "▁"
# A piece's probability is among all languages. Times this, it is about its share of one language's articles.
_WORDS_PER_ARTICLE = 3000
_RAREST_IDF = 8.2


def lexicon_of_pieces(encoder: EncoderSpec, pipeline: Pipeline) -> Lexicon | None:
    """None unless it is a Unigram tokenizer: other kinds record no frequencies."""
    with reading(encoder.torch, "tokenizer.json") as path:
        model = json.loads(path.read_bytes())["model"]
    if model.get("type") != "Unigram":
        return None
    chances: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for piece, log_probability in model["vocab"]:
        word = piece.removeprefix(_WORD_START)
        is_word = word and (word != piece or script_of(word[0]) in UNINFLECTED)
        if (
            is_word
            and pipeline.tokens_of(word) == [word]
            and (found := pipeline.term_of(word))[1] == Kind.WORD
        ):
            chances[found[0]] += np.exp(log_probability)
            capitals[found[0]] += np.exp(log_probability) * word[0].isupper()
    terms = sorted(chances)
    shares = np.array([chances[term] for term in terms])
    # Rougher than counts in articles, so it makes nothing a stop word.
    rarity = np.clip((1 - np.log(shares * _WORDS_PER_ARTICLE)) / _RAREST_IDF, pipeline.stop_rarity + 0.01, 1)
    name_share = np.array([capitals[term] for term in terms]) / shares
    return Lexicon(pipeline, terms, rarity.astype(np.float32), name_share.astype(np.float32))
