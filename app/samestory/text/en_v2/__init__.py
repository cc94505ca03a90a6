"""English, with the cues that decide between two headlines. Nearly every term is that of en.v1."""

from dataclasses import replace

from samestory.text.en_v1 import EN_V1
from samestory.text.en_v2 import cues, words

EN_V2 = replace(
    EN_V1,
    name="en.v2",
    story_of=words.story_of,
    tokens_of=words.tokens_of,
    term_of=words.term_of,
    cue_of=cues.cue_of,
    reads_across_spaces=lambda text: "May" in text,
)
