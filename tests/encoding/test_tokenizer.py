import pytest

from samestory.encoding.encoder import WORLD_ENCODER
from samestory.encoding.hub import fetch
from samestory.encoding.tokenizer import Tokenizer, by_tokenizers

TEXTS = [
    "Prom utknął koło Świnoujścia\nNikt nie ucierpiał",
    "  Паром сел на мель —\t84 человека  ",
    "渡轮在柯克沃尔搁浅，８４人获救",
    "페리 좌초, เรือเกยตื้น, عبارة تجنح",
    "Fähre läuft auf Grund 🚢 \U000f0000\U000f0001 ﬁnal",
    "",
]


@pytest.mark.slow
def test_world_gets_the_pieces_that_its_published_tokenizer_gives():
    published, ours = (
        by_tokenizers(fetch(WORLD_ENCODER.torch, "tokenizer.json")),
        Tokenizer(WORLD_ENCODER.torch),
    )
    assert list(map(ours.ids_of, TEXTS)) == list(map(published, TEXTS))
