"""Made-up variations of real articles: copies of them, and look-alikes that report other facts."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from samestory.analysis.lexicon import Lexicon
from samestory.text.cleaning import has_words
from samestory.text.en_v1.boilerplate import split_sentences
from samestory.text.pipeline import Kind
from samestory_training.data.dataset import Document
from samestory_training.evaluation.views import opening

_WORD = re.compile(r"[^\W\d_]{3,}")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_SURELY_A_NAME = 0.69
_RARE = 0.75
_FEWEST_RECURRING_FIGURES = 5
_FEWEST_WORDS_TO_CUT = 8
_SERIES: list[tuple[str, Sequence[object]]] = [
    ("{0}, part {1}", range(2, 12)),
    ("Episode {1}: {0}", range(2, 400)),
    ("{0} #{1}", range(2, 2000)),
    ("{0}, week {1}", range(2, 40)),
    ("{0} {1}", range(2005, 2030)),
    ("{0} (v2.{1}.0)", range(20)),
    ("{0}: {1} 2019", ("March", "June", "July", "October")),
    ("{0} on {1}", ("Monday", "Tuesday", "Thursday", "Friday")),
    ("{0} 3-{1}", range(3)),
    ("{0} as prices {1}", ("rise", "fall")),
    ("Stocks end {1}: {0}", ("higher", "lower")),
]


class Variations:
    def __init__(self, documents: Sequence[Document], lexicon: Lexicon, seed: int) -> None:
        self._random = random.Random(seed)
        self._lexicon = lexicon
        self._documents = documents
        donors = self._random.sample(documents, min(len(documents), 500))
        self._names = sorted({name for each in donors for name in self._names_in(each.whole, _RARE)})

    def with_other_facts(self, document: Document) -> Document | None:
        """The same wording about other people, places and figures. None when it has too few to swap."""
        figures = self._figures_in(document)
        # A recurring report keeps its names and changes only its figures.
        if len(figures) >= _FEWEST_RECURRING_FIGURES and self._random.random() < 0.2:
            names, changed_share = [], self._random.choice((0.8, 1))
        elif self._names and self._names_in(opening(document.whole, 150), _RARE):
            names = self._names_in(document.whole, self._random.choice((0, 0.5, _RARE)))
            changed_share = self._random.choice((0, 0.7, 1))
        else:
            return None
        return self._swapped(
            document, names, [each for each in figures if self._random.random() < changed_share]
        )

    def with_a_new_figure(self, document: Document) -> Document | None:
        """The same report after a toll has risen or a sum was corrected."""
        figures = self._figures_in(document)
        if not figures or not self._names_in(document.whole, 0):
            return None
        return self._swapped(
            document,
            [],
            self._random.sample(figures[:3], 1 + (len(figures) > 2 and self._random.random() < 0.5)),
        )

    def with_one_other_name(self, document: Document) -> Document | None:
        """One team's next match, or one firm's deal with another partner."""
        names = self._names_in(document.whole, _RARE)
        if not names or not self._names:
            return None
        figures = self._figures_in(document) if self._random.random() < 0.5 else []
        return self._swapped(document, [self._random.choice(names)], figures[-1:])

    def with_another_subject(self, document: Document) -> Document | None:
        """A formula headline about something else."""
        donor = self._random.choice(self._documents)
        own, other = self._subject_of(document.title), self._subject_of(donor.title or donor.text[:100])
        return replace(document, title=document.title.replace(own, other)) if own and other else None

    def two_of_a_series(self, document: Document) -> tuple[Document, Document]:
        """One headline with two numbers, dates, scores or directions."""
        form, values = self._random.choice(_SERIES)
        first, second = (
            replace(document, title=form.format(document.title, value))
            for value in self._random.sample(values, 2)
        )
        return first, second

    def with_less(self, document: Document) -> Document | None:
        """The headline before a fact was added to it."""
        words = document.title.split()
        if len(words) < _FEWEST_WORDS_TO_CUT:
            return None
        return replace(document, title=" ".join(words[: -self._random.randint(1, len(words) // 2)]))

    def copy_of(self, document: Document) -> Document:
        """A reprint, light edit or excerpt."""
        chance = self._random.random
        sentences = split_sentences(document.text)
        if len(sentences) > 2 and chance() < 0.4:
            sentences = sentences[: self._random.randint(1, len(sentences) - 1)]
        if len(sentences) > 4 and chance() < 0.5:
            sentences = [each for at, each in enumerate(sentences) if at == 0 or chance() > 0.15]
            sentences += split_sentences(self._random.choice(self._documents).text)[-1:]
        slips = self._random.choice((0, 0.01, 0.03, 0.06))
        text = " ".join(self._edited(word, slips) for word in " ".join(sentences).split())
        title = document.title
        if len(sentences) > 2 and chance() < 0.4:
            words = title.split()
            title = " ".join(self._random.sample(words, self._random.randint(0, len(words))))
        copy = replace(document, title=title, text=" ".join(text.split()))
        return copy if has_words(copy.whole) else document

    def _swapped(self, document: Document, names: Sequence[str], figures: Sequence[str]) -> Document:
        other_names = {name.lower(): self._random.choice(self._names) for name in names}
        other_figures = {figure: self._other_number(figure) for figure in figures}

        def swap(text: str) -> str:
            text = _WORD.sub(lambda word: other_names.get(word[0].lower(), word[0]), text)
            return _NUMBER.sub(lambda figure: other_figures.get(figure[0], figure[0]), text)

        return replace(document, title=swap(document.title), text=swap(document.text))

    def _subject_of(self, text: str) -> str | None:
        """Its rarest two plain words in a row."""
        words = text.split()
        tokens = self._lexicon.look_up([word if word.isalpha() else ":" for word in words])
        is_plain = (tokens["kind"] == int(Kind.WORD)) & (tokens["name_share"] < _SURELY_A_NAME)
        rarity = (tokens["rarity"][:-1] + tokens["rarity"][1:]) * (is_plain[:-1] & is_plain[1:])
        return " ".join(words[rarity.argmax() :][:2]) if rarity.any() else None

    def _figures_in(self, document: Document) -> list[str]:
        return list(dict.fromkeys(_NUMBER.findall(document.whole)))

    def _edited(self, word: str, slips: float) -> str:
        if self._random.random() >= slips:
            return word
        if word.isdecimal():  # a corrected figure
            return self._other_number(word)
        if not word.islower():
            return word
        donors = self._random.choice(self._documents).whole[:300].split()
        return (
            self._random.choice([word, *filter(str.islower, donors)]) if self._random.random() < 0.6 else ""
        )

    def _other_number(self, number: str) -> str:
        digits = [self._random.choice("123456789") if each.isdecimal() else each for each in number]
        return "".join(digits) if "".join(digits) != number else number + "1"

    def _names_in(self, text: str, least_rarity: float) -> list[str]:
        words = _WORD.findall(text)
        in_lower_case = set(filter(str.islower, words))
        capitalised = [word for word in dict.fromkeys(words) if word.lower() not in in_lower_case]
        tokens = self._lexicon.look_up(capitalised)
        is_name = (
            (tokens["kind"] == int(Kind.WORD))
            & (tokens["name_share"] >= _SURELY_A_NAME)
            & (tokens["rarity"] >= least_rarity)
        )
        return [capitalised[at] for at in is_name.nonzero()[0]]
