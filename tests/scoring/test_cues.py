import pytest

from samestory.analysis.article import analyse
from samestory.scoring.bundles.bundle import find_bundle, load_bundle
from samestory.scoring.features import lexical_features
from samestory.text.content import Content


@pytest.fixture(scope="module")
def features():
    lexicon = load_bundle(find_bundle("news")).task("granular").lexicon

    def features(a, b, wanted=None):
        pair = analyse(Content(a, ""), lexicon), analyse(Content(b, ""), lexicon)
        return {name: values[0] for name, values in lexical_features([pair], wanted).items()}

    return features


@pytest.mark.parametrize(
    ("a", "b", "differs"),
    [
        ("Harbour diary, chapter 7", "Harbour diary, chapter 8", True),
        ("Daily crossword #1041", "Daily crossword #1042", True),
        ("Orvane reports Q1 profit", "Orvane reports Q2 profit", True),
        ("Tide tables for May 2031", "Tide tables for July 2031", True),
        ("Brindle 1.10.0 is out", "Brindle 1.1.0 is out", True),
        ("Marlbeck win 3 - 1 at home", "Marlbeck win 2-0 at home", True),
        ("Marlbeck win 3-1 at home", "Orrisby lose 1-3 away", False),
        ("Flood kills 12 in Marlbeck", "Flood kills 15 in Marlbeck", False),
        ("Toll rises to 30", "Toll rises to 45", False),
        ("Harbour diary, chapter 7", "Harbour diary", False),
    ],
)
def test_a_serial_number_is_told_from_a_count(features, a, b, differs):
    assert features(a, b)["other_serial"] == differs


def test_directions_differ_only_when_none_is_shared(features):
    assert features("Copper climbs", "Copper slips")["other_direction"]
    assert not features("Copper climbs as dollar slips", "Copper gains")["other_direction"]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Talks resume in Nairobi", "Rivals meet as Kenyan truce holds"),
        ("Storm hits Fla. coast", "Storm reaches Florida"),
        ("Aid cut by the U.S. this week", "Cuts to American aid"),
        ("Strike ends at the OHB", "Orvane Harbour Board settles strike"),
    ],
)
def test_a_name_is_found_under_its_alias(features, a, b):
    found = features(a, b)
    assert found["lead_name_alias_most_found"] > 0.7 > found["lead_name_most_found"]


def test_only_the_tables_that_are_wanted_are_compared(features):
    assert {"pair_containment", "alias_cosine"}.isdisjoint(features("Fog", "Fog", ["tfidf_cosine"]))
