"""English, as bundle format 1 reads it. Frozen: a better reading needs a new name."""

from samestory.text.en_v1 import boilerplate, wordlists, words
from samestory.text.pipeline import Pipeline

EN_V1 = Pipeline(
    name="en.v1",
    story_of=boilerplate.story_of,
    site_voice=boilerplate.site_voice,
    tokens_of=words.tokens_of,
    term_of=words.term_of,
    is_foreign=words.is_foreign,
    generic_terms=frozenset(map(words.stem, wordlists.GENERIC_WORDS)),
    reads_across_spaces=lambda text: False,
)
