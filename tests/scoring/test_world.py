import pytest

from app.records.article import Article
from app.scoring.verdicts import Question, analyse_pair, verdicts

ENGLISH = {
    "title": "Warehouse fire in Belogorsk injures seven",
    "text": "Seven people were hurt on Friday when a grain warehouse burned down in Belogorsk.",
}
RUSSIAN = {
    "title": "При пожаре на складе в Белогорске пострадали семь человек",
    "text": "В пятницу в Белогорске сгорел склад зерна. Пострадавших доставили в больницу.",
}
OTHER_FIRE = {
    "title": "Warehouse fire in Marlbeck injures two",
    "text": "Two people were hurt on Monday when a tyre warehouse burned down in Marlbeck.",
}
CHINESE = "临江市一座粮仓周五发生火灾，造成七人受伤，消防部门正在调查起火原因。"
CHINESE_RETOLD = "周五，临江市粮仓起火，七人受伤被送往医院，火灾原因仍在调查。"
CHINESE_FOOTBALL = "海港队在联赛决赛中以二比一击败对手，首次夺得足球冠军。"


@pytest.fixture(scope="module")
def ask(engine):
    def ask(a, b, task="granular", **options):
        scorer = engine.scorer("world")
        return verdicts(scorer, [analyse_pair(scorer, task, a, b)], Question(task, **options))[0]

    return ask


@pytest.mark.parametrize("method", ["hybrid", "fast"])
@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        (ENGLISH, RUSSIAN, "same_event"),
        (OTHER_FIRE, RUSSIAN, "different"),
        (CHINESE, CHINESE_RETOLD, "same_event"),
        (CHINESE, CHINESE_FOOTBALL, "different"),
        (CHINESE, CHINESE, "copy"),
    ],
    ids=range(5),
)
def test_relations(ask, a, b, relation, method):
    reply = ask(a, b, method=method)
    assert reply["relation"] == relation
    assert "not_english" not in [each["code"] for each in reply["warnings"]]


def test_a_shortened_chinese_word_is_found_by_its_characters(engine):
    scorer = engine.scorer("world")
    titles = ("临江大学宿舍楼起火", "临大宿舍发生火灾", CHINESE_FOOTBALL, RUSSIAN["title"])
    analyses = [scorer.analyse(Article.of(title)) for title in titles]
    pairs = [(analyses[0], other) for other in analyses]
    same, shortened, unrelated, foreign = scorer.score(pairs).features["character_cosine"]
    assert same == pytest.approx(1) and shortened > 0.5 and unrelated == foreign == 0


def test_fast_does_not_reject_another_language_by_its_words(ask):
    assert ask(ENGLISH, CHINESE_FOOTBALL, method="fast")["scores"]["embedding"] is not None


def test_evidence_quotes_the_articles(ask):
    evidence = ask(CHINESE, CHINESE_RETOLD, explain=True)["evidence"]
    assert {"受伤": "word", "七": "number", "周五": "date"}.items() <= {
        each["text"]: each["kind"] for each in evidence["shared"]
    }.items()
    assert all(each["text"] in CHINESE for each in evidence["only_a"])


def test_topics_cross_languages(ask):
    assert ask("Rovers win the cup final with a late goal", CHINESE_FOOTBALL, "abstract")["similar"]
    assert not ask("Central bank raises interest rates again", CHINESE_FOOTBALL, "abstract")["similar"]
