import gzip
import math

import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.decomposition import TruncatedSVD

from samestory_training.study.scorers.movers import (
    Bag,
    movers_distance,
    random_documents,
    wmd_similarities,
    wme_vectors,
)
from samestory_training.study.scorers.sif import sif_vectors
from samestory_training.study.scorers.word_vectors import WordVectors
from samestory_training.study.settings import ModelUnavailableError

COMPASS = {"east": [1.0, 0.0], "north": [0.0, 2.0], "Paris": [3.0, 4.0]}


@pytest.fixture
def compass():
    rows = {word: row for row, word in enumerate(COMPASS)}
    return WordVectors(np.array(list(COMPASS.values()), dtype=np.float32), lambda word: rows.get(word, -1))


def save_compass(path):
    if path.name == "spacy":
        import spacy

        model = spacy.blank("xx")
        for word, vector in COMPASS.items():
            model.vocab.set_vector(word, np.array(vector, dtype=np.float32))
        model.to_disk(path)
    elif path.name.startswith("glove"):
        text = "".join(f"{word} {x} {y}\n" for word, (x, y) in COMPASS.items()).encode()
        path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)
    else:
        vectors = KeyedVectors(2)
        vectors.add_vectors(list(COMPASS), list(COMPASS.values()))
        vectors.save_word2vec_format(str(path), binary=".bin" in path.suffixes)


@pytest.mark.parametrize("name", ["glove.txt", "glove.txt.gz", "w2v.vec", "w2v.bin", "w2v.bin.gz", "spacy"])
def test_every_format_gives_the_same_vectors(tmp_path, name):
    save_compass(tmp_path / name)
    vectors = WordVectors.load(str(tmp_path / name))
    found = {word: vectors.matrix[row].tolist() for word, row in vectors.known(["North", "west", "Paris"])}
    assert found == {"North": [0, 2], "Paris": [3, 4]}


@pytest.mark.parametrize("content", [b"", b"not vectors at all\n", b"5 2\neast 1 0\n", b"\x80\x04\xff"])
def test_a_damaged_file_is_named(tmp_path, content):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(ModelUnavailableError, match=r"vectors\.txt` is not a word2vec or GloVe file"):
        WordVectors.load(str(tmp_path / "vectors.txt"))


def test_wmd_agrees_with_gensim(problem, glove_file):
    reference = KeyedVectors.load_word2vec_format(glove_file, no_header=True)
    expected = [-reference.wmdistance(p.a.text.split(), p.b.text.split()) for p in problem.pairs("test")]
    scores = wmd_similarities(problem, WordVectors.load(str(glove_file)), None)
    assert scores.test == pytest.approx(expected, abs=1e-5)


def test_wmd_reads_only_its_budget_and_puts_unknown_texts_farthest(compass):
    def distance(a, b, most_words=None):
        return movers_distance(Bag.of(a, compass, most_words), Bag.of(b, compass, most_words), compass)

    assert distance("east north", "east") == pytest.approx(math.sqrt(2) / 2)
    assert distance("the east north", "east", most_words=1) == 0
    assert distance("west", "east") == 2


def test_wme_matches_a_worked_example(compass):
    anchors = [np.array([[1.0, 0.0]]), np.array([[1.0, 0.0], [0.0, 1.0]])]
    features = wme_vectors(["east", "east north", "west"], compass, anchors, None)
    half = math.exp(-math.sqrt(2) / 2)  # half of the text moves between two axes
    assert features == pytest.approx(np.array([[1, half], [half, 1], [0, 0]]) / math.sqrt(2))


def test_random_documents_are_short_runs_of_unit_vectors():
    documents = random_documents(100, 5, seed=1)
    assert {len(document) for document in documents} == {1, 2, 3, 4, 5, 6}
    assert np.linalg.norm(np.concatenate(documents), axis=1) == pytest.approx(1)


def test_sif_matches_a_worked_example(compass):
    # Only "east" is in training, so the first component is the x axis and "north" has the full weight.
    vectors = sif_vectors(compass, ["east east"], ["east north", "north", "west"])
    assert vectors == pytest.approx(np.array([[0, 1], [0, 2], [0, 0]]))


def test_sif_agrees_with_scikit_learn(problem, glove_file):
    reference = KeyedVectors.load_word2vec_format(glove_file, no_header=True)
    seen = " ".join(problem.train_texts).split()

    def averages(texts):
        weighted = {
            word: reference[word] / (1 + 1000 * seen.count(word) / len(seen))
            for word in reference.index_to_key
        }
        return np.array([np.mean([weighted[word] for word in text.split()], axis=0) for text in texts])

    svd = TruncatedSVD(1, algorithm="arpack").fit(averages(problem.train_texts))
    expected = averages(problem.texts) - svd.inverse_transform(svd.transform(averages(problem.texts)))
    actual = sif_vectors(WordVectors.load(str(glove_file)), problem.train_texts, problem.texts)
    assert actual == pytest.approx(expected, abs=1e-5)
