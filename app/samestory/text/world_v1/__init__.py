"""Any language, by script and without a list of languages. Its libraries are imported on first use."""

import re

from samestory.text.en_v1 import EN_V1
from samestory.text.en_v1.wordlists import GENERIC_WORDS
from samestory.text.pipeline import Pipeline
from samestory.text.world_v1 import segments, sounds, stems, words

_SPACED_THOUSANDS = re.compile(r" \d\d\d")

WORLD_V1 = Pipeline(
    name="world.v1",
    story_of=segments.story_of,
    site_voice=EN_V1.site_voice,
    tokens_of=segments.tokens_of,
    term_of=words.term_of,
    is_foreign=lambda token, kind: False,
    generic_terms=frozenset(map(stems.stem, GENERIC_WORDS)),
    cue_of=sounds.cue_of,
    language_of=segments.language_of,
    reads_across_spaces=lambda text: "May" in text or _SPACED_THOUSANDS.search(text),
    stop_rarity=0.24,
)
