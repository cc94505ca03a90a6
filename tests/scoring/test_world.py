import pytest

from samestory.records.article import Article
from samestory.scoring.verdicts import Question, analyse_pair, verdicts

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
# A headline, one about another fire, and the first one's article.
HEADLINES_AND_ARTICLES = {
    "ja": (
        "白峰市の穀物倉庫で火災、7人けが",
        "青浜町の住宅で火事、高齢の夫婦が死亡",
        "金曜日の朝、白峰市の港に近い穀物倉庫から火が出て、作業員ら7人がけがをした。消防によると、火はおよそ5時間後に"
        "消し止められたが、建物は全焼し、保管されていた小麦や大豆も焼けた。けが人は市内の病院に運ばれ、いずれも命に別状はない。"
        "警察は乾燥機の故障が原因とみて、運営会社の担当者から事情を聴いている。周辺の道路は夕方まで通行止めとなり、"
        "近くの小学校は授業を取りやめた。市は住民に対し、煙を吸わないよう窓を閉めて過ごすよう呼びかけた。",
    ),
    "ko": (
        "백봉시 곡물창고 화재로 7명 부상",
        "청빈군 주택서 불…노부부 숨져",
        "금요일 오전 백봉시 항구 인근의 곡물 창고에서 화재가 발생해 작업자 등 7명이 다쳤다. 소방 "
        "당국에 따르면 불은 약 5시간 만에 꺼졌지만 건물은 모두 탔고 보관 중이던 밀과 콩도 "
        "소실됐다. 부상자들은 시내 병원으로 옮겨졌으며 생명에는 지장이 없는 것으로 알려졌다. 경찰은 "
        "건조기 고장을 원인으로 보고 운영 회사 관계자를 상대로 경위를 조사하고 있다. 주변 도로는 "
        "저녁까지 통제됐고 인근 초등학교는 수업을 취소했다. 시는 주민들에게 연기를 마시지 않도록 "
        "창문을 닫고 실내에 머물러 달라고 당부했다. 정확한 재산 피해 규모는 다음 주 합동 감식 이후 "
        "집계될 예정이다.",
    ),
}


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


@pytest.mark.parametrize("method", ["hybrid", "fast"])
@pytest.mark.parametrize(
    ("other", "is_similar"),
    [
        ("Семь человек пострадали из-за пожара на белогорском складе", True),
        ("Директора сгоревшего в Белогорске склада отправили под домашний арест", False),
    ],
    ids=["retold", "an arrest"],
)
def test_a_foreign_headline_on_the_same_subject_need_not_be_the_same_event(ask, other, is_similar, method):
    assert ask({"title": RUSSIAN["title"]}, {"title": other}, method=method)["similar"] == is_similar


@pytest.mark.parametrize("method", ["hybrid", "fast"])
def test_a_german_headline_is_found_though_its_compounds_differ(ask, method):
    a, b = "Großbrand zerstört Getreidelager in Marlbeck", "Marlbeck: Lagerhalle für Getreide abgebrannt"
    assert ask({"title": a}, {"title": b}, method=method)["similar"]


@pytest.mark.parametrize("method", ["hybrid", "fast"])
@pytest.mark.parametrize(
    ("english", "polish"),
    [
        (
            ("Labrador rescued from frozen pond", "Firefighters pulled the dog from the water on Friday."),
            ("Pod psem załamał się lód", "Strażacy z Borowa uratowali w piątek psa, który wszedł na kanał."),
        ),
        pytest.param(
            ("Snowstorm warnings in four states", "Heavy snow and gales are forecast for the weekend."),
            ("Atak zimy. Są nowe ostrzeżenia", "W weekend spadnie dużo śniegu i powieje silny wiatr."),
            marks=pytest.mark.xfail(strict=True, reason="two forecasts that read as a translation are one"),
        ),
    ],
    ids=["two rescues", "two winters"],
)
def test_short_texts_in_two_languages_need_more_than_a_kind_of_event(ask, english, polish, method):
    a, b = (dict(zip(("title", "text"), each, strict=True)) for each in (english, polish))
    assert not ask(a, b, method=method)["similar"]


@pytest.mark.parametrize("language", HEADLINES_AND_ARTICLES)
def test_an_east_asian_headline_finds_its_article_and_no_other(ask, language):
    own, other, article = HEADLINES_AND_ARTICLES[language]
    assert ask({"title": own}, {"text": article})["similar"]
    assert not ask({"title": other}, {"text": article})["similar"]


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
