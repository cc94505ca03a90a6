"""Fictional, model-written cases. Each says which side adds nothing to the other."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samestory.copies import Wording, covers
from samestory.records.article import Article
from samestory.text.content import Content, content_of

TITLE = "Council approves harbour levy for Tessick"
LEAD = (
    "Tessick council approved a harbour levy of 4 percent on Tuesday after a debate that ran past midnight."
)
MIDDLE = "The charge, which starts in June, applies to vessels over 12 metres that tie up at the north quay."
END = "Mayor Alma Reyes thanked harbour master Jon Tarn, and said that the money would repair the sea wall."
TEXT = f"{LEAD} {MIDDLE} {END}"
GERMAN = (
    "Der Stadtrat von Lindach hat am Dienstag die neue Hafengebühr beschlossen. Sie gilt von Juni an für "
    "alle Schiffe über zwölf Meter Länge. Mit dem Geld will die Stadt die Kaimauer erneuern."
)
CHINESE = "青岚市议会周二通过了港口收费方案，新收费将于六月起实施。市长表示，所得款项将用于修复海堤。"
HINDI = "रामगढ़ नगर परिषद ने मंगलवार को नया शुल्क मंजूर किया। यह शुल्क जून से लागू होगा और इससे पुल की मरम्मत होगी।"
ARABIC = (
    "وافق مجلس المدينة يوم الثلاثاء على رسوم الميناء الجديدة بعد نقاش طويل. "
    "وتبدأ الرسوم في يونيو لإصلاح الرصيف."
)
THAI = "สภาเมืองอนุมัติค่าธรรมเนียมท่าเรือใหม่เมื่อวันอังคาร โดยจะเริ่มเก็บในเดือนมิถุนายน"


def redundant(a, b):
    one, other = (Wording.of(content_of(Article.from_record(each))) for each in (a, b))
    return {(True, True): "both", (True, False): "a", (False, True): "b", (False, False): None}[
        covers(other, one), covers(one, other)
    ]


def article(text=TEXT, title=TITLE):
    return {"title": title, "text": text}


@pytest.mark.parametrize(
    "reprint",
    [
        article(title=f"{TITLE} - Coast Echo"),
        article(title=f"Politics: {TITLE} | WaveFM 104"),
        article(title=f"UPDATE 2-{TITLE}"),
        article(title="Vessels at north quay to pay levy from June"),
        article(f"TESSICK, May 9 (Northline) - {TEXT}"),
        article(f"TESSICK, Mich. (NL) — {TEXT} (Reporting by Al Dunn; Editing by Bo Li)"),
        article(f"By Anna K. Berg, Staff Writer\n{TEXT}\nCopyright 2026 Coast Media. All rights reserved."),
        article(f"{TEXT} Follow the Coast Echo for more. Have a news tip? Read more at coastecho.example."),
        article(f"{TEXT}\nThis story was first published by Northline Wire.\nTags: Tessick, Harbour"),
        article(f"{LEAD}\nAdvertisement\n{MIDDLE}\nRead more: Lido to reopen\n{END}"),
        article(TEXT.replace("harbour", "harbor").replace(" percent", "%").replace("on Tuesday", "Tuesday")),
        article(TEXT.replace("on Tuesday", "yesterday").replace("12 metres", "twelve meters")),
        article(TEXT.replace(" after", "\nafter").replace(" that tie", "\nthat tie")),
        article(TEXT.upper(), TITLE.upper()),
        f"{TITLE}\n{TEXT}",
        article(title=f"Crime and courts | {TITLE} · Aviara"),
        article(title=f"News > Rural affairs > {TITLE} | Latest news from Tessick and the islands"),
        article(title=f"{TITLE} - Tessick, MI News, Weather & Sports"),
        article(f"POLITICS\nUpdated: March 3, 2026 10:15 GMT\nTESSICK, March 3. /TASS/. {TEXT}"),
        article(f"Anna Berg, Northline Wire\nFrom our correspondent in Tessick: {TEXT} - AFP"),
        article(f"Tessick [Valdessia], March 3 (ANI): {TEXT}\n(With inputs from agencies)"),
        article(f"{TEXT} (Reporting by Al Dunn in Tessick; Editing by C. Day)"),
        article(f"{TEXT}\nInformation from Northline Wire was used in this report."),
        article(f"{TEXT}\nReproduced with permission. Contact the newsroom at desk@echo.example"),
    ],
)
def test_a_reprint_in_another_sites_furniture_adds_nothing(reprint):
    assert redundant(article(), reprint) == "both"


@pytest.mark.parametrize(
    "excerpt",
    [
        article(LEAD),
        article(""),
        article(f"{LEAD} {END}"),
        article(f"{LEAD} The charge, which starts in June, appl…"),
        article(f"{LEAD} The charge, which starts in Ju [+1210 chars]"),
        article(f"{LEAD} The charge, which sta... Weiterlesen »"),
        article(f"{LEAD} The charge applies to vessels over 12 metres that tie up at the north quay."),
        article(f"{LEAD} {MIDDLE} May…"),
        article(f"{LEAD} {MIDDLE[:-14]}…"),
        MIDDLE,
    ],
)
def test_an_excerpt_adds_nothing_and_the_whole_does(excerpt):
    assert redundant(article(), excerpt) == "b"
    assert redundant(excerpt, article()) == "a"


@pytest.mark.parametrize(
    "addition",
    [
        "Reyes later resigned.",
        "Update: the vote was annulled.",
        "Tarn appeared in Tessick Crown Court on Friday.",
        "Production in Tessick stops in June.",
        "Copyright holders will sue.",
        "Source: police have opened an inquiry.",
        "By Friday the quay was empty.",
        "(Two councillors were arrested.)",
        "The report was published on Tuesday.",
        "The report was written by Jon Tarn for the Harbour Journal.",
        "Reuters: Mayor Resigns",
        "Tarn Arrested",
        "Updated: 12 more.",
        "POLICE ARE REPORTING FLOODS IN TESSICK.",
        "Follow-up talks collapsed, Reuters reported.",
    ],
)
def test_one_more_fact_is_no_furniture(addition):
    assert redundant(article(), article(f"{TEXT} {addition}")) == "a"
    assert redundant(article(), article(f"{addition}\n{TEXT}")) == "a"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("approved", "rejected"),
        ("approved", "has not approved"),
        ("approved", "nearly approved"),
        ("applies", "no longer applies"),
        ("4 percent", "4.5 percent"),
        ("4 percent", "40 percent"),
        ("over 12", "under 12"),
        ("June", "July"),
        ("north", "south"),
        (
            "Mayor Alma Reyes thanked harbour master Jon Tarn",
            "Harbour master Jon Tarn thanked Mayor Alma Reyes",
        ),
        ("Alma Reyes thanked harbour master Jon Tarn", "Jon Tarn thanked harbour master Alma Reyes"),
    ],
)
def test_one_change_in_a_long_text_is_news(old, new):
    assert redundant(article(), article(TEXT.replace(old, new))) is None


@pytest.mark.parametrize(
    "title",
    [
        "Council rejects harbour levy for Tessick",
        "Council approves 9 percent harbour levy for Tessick",
        "Council approves harbour levy for Tessick, then resigns",
        f"{TITLE} - Vote Annulled",
        f"CANCELLED: {TITLE}",
        "Fishermen blockade port in fury at levy",
    ],
)
def test_a_headline_that_tells_what_the_text_does_not_is_news(title):
    assert redundant(article(), article(title=title)) in ("a", None)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Kestrel Air grounds its fleet", "Kestrel Air Grounds Its Fleet - The Coast Echo", "both"),
        ("Kestrel Air grounds its fleet", "VIDEO: Kestrel Air grounds its fleet | Aviara", "both"),
        ("U.S. fines Norvane $1,200", "US fines Norvane $1200", "both"),
        (
            "Norvane doesn't e-mail its staff in Tessick",
            "Norvane does not email its staff in Tessick",
            "both",
        ),
        ("Kestrel Air grounds its fleet", "Kestrel Air grounds its fleet - 400 jobs at risk", "a"),
        ("Kestrel Air grounds its fleet", "Kestrel Air grounds its fleet - CHIEF RESIGNS", "a"),
        ("Kestrel Air Grounds Its Fleet", "Kestrel Air Grounds Its Fleet - Chief Resigns", "a"),
        (
            "Kestrel Air grounds its fleet after eng...",
            "Kestrel Air grounds its fleet after engine fire",
            "a",
        ),
        ("Kestrel Air grounds its fleet", "Kestrel Air grounds its fleet - Talks Collapse", "a"),
        ("Kestrel Air grounds its fleet", "Kestrel Air grounds its fleet | Two Dead", "a"),
        ("Kestrel Air grounds its fleet", "Kestrel Air grounds its fleet - Police Press Charges", "a"),
        ("Tessick hit by power cut", "Tessick hit by power cut - Grid Online", "a"),
        ("Flood warning issued - Pellow", "Flood warning issued - Tessick", None),
        ("Ставки вырастут в июне — Оконде", "Ставки вырастут в июне — Варров", None),
        ("„Der Haushalt ist ein Desaster“ | Okonde", "„Der Haushalt ist ein Desaster“ | Varrow", None),
        ("U.S. fines Norvane's unit $1,200.50", "U . S . fines Norvane unit $1 , 200 . 50", "both"),
        ("Norvane won't open at 9:30, says chief", "Norvane wont open at 9 : 30 , says chief", "both"),
        ("Norvane's profit falls 4.5%", "Norvane profit falls 4 . 6 %", None),
        (
            "Fähre läuft auf Grund",
            "Fähre läuft auf Grund - Fähre läuft auf Grund | Lindacher Zeitung",
            "both",
        ),
        ("青岚市议会通过港口收费方案", "青岚市议会通过港口收费方案青岚市议会通过港口收费方案_青岚网", "both"),
        ("Kestrel Air grounds its fleet", "Kestrel Air grounds its fleet?", "b"),
        ("Kestrel Air to ground its fleet", "Kestrel Air unlikely to ground its fleet", None),
        ("Kestrel Air to ground its fleet", "Minister doubts Kestrel Air to ground its fleet", None),
        ("Kestrel Air grounds its fleet", "Hoax: Kestrel Air grounds its fleet", None),
        ("Norvane sues Tessick Rail", "Tessick Rail sues Norvane", None),
        ("Norvane fined $2 million", "Norvane fined £2 million", None),
        ("Norvane fined 2 million", "Norvane fined 2 billion", None),
        ("Tarvik index closes at 1.5%", "Tarvik index closes at -1.5%", None),
        ("Brackwell beat Ansley 2-1", "Brackwell beat Ansley 21", None),
        ("Quillon releases version 4", "Quillon releases version 4.2", None),
        ("The Tidewater Rust Letter | Issue 212", "The Tidewater Rust Letter | Issue 213", None),
        ("Behörde genehmigt die Übernahme", "Behörde genehmigt die Übernahme nicht", None),
        ("Rada schválila nový poplatek", "Rada neschválila nový poplatek", None),
        ("市議会が港湾料金を承認", "市議会が港湾料金を承認せず", None),
        ("青岚市议会通过港口收费方案", "青岚市议会未通过港口收费方案", None),
        ("青岚市议会通过港口收费方案", "【快讯】青岚市议会通过港口收费方案｜青岚日报", "both"),
        ("إصابة ١٢ شخصا في حادث", "إصابة 12 شخصاً في حادث", "both"),
        ("https://a.example/x-1", "http://www.a.example/x-1/?utm_source=rss", "both"),
        ("https://a.example/x-1", "https://a.example/x-2", None),
    ],
)
def test_headlines(a, b, expected):
    assert redundant({"title": a}, {"title": b}) == redundant(a, b) == expected


@pytest.mark.parametrize(
    ("text", "dateline", "credit", "fact", "old", "new"),
    [
        (
            GERMAN,
            "Lindach (dpa) - ",
            " Quelle: dpa",
            " Der Kämmerer trat zurück.",
            "Sie gilt",
            "Sie gilt nicht",
        ),
        (CHINESE, "新华社青岚3月3日电 ", "（责任编辑：王明）", "市长随后辞职。", "通过了", "否决了"),
        (HINDI, "रामगढ़ (भाषा): ", " स्रोत: भाषा", " महापौर ने इस्तीफा दिया।", "लागू होगा", "लागू नहीं होगा"),
        (ARABIC, "تسيك (وكالات) - ", " المصدر: وكالات", " واستقال العمدة.", "وافق", "لم يوافق"),
        (THAI, "", "\n© Tessick Post", "\nนายกเทศมนตรีลาออก", "อนุมัติ", "ไม่อนุมัติ"),
    ],
)
def test_any_script(text, dateline, credit, fact, old, new):
    assert redundant(text, dateline + text + credit) == "both"
    assert redundant(text, text + fact) == "a"
    assert redundant(text, text[: len(text) * 2 // 3] + "…") == "b"
    assert redundant(text, text.replace(old, new)) is None


def test_one_form_for_two_places_is_no_copy():
    assert redundant(f"TESSICK (Met) - {MIDDLE} {END}", f"PELLOW (Met) - {MIDDLE} {END}") is None


@pytest.mark.parametrize("opening", ["CANCELLED: ", "TESSICK (NL) - Okonde: "])
def test_an_outcome_or_a_speaker_is_no_dateline(opening):
    assert redundant(TEXT, opening + TEXT) in ("a", None)


def test_another_dateline_is_no_news_where_the_text_names_the_place():
    assert redundant(f"TESSICK (NL) - {TEXT}", f"VALDERA (NL) - {TEXT}") == "both"


@pytest.mark.parametrize(
    ("echo", "expected"),
    [
        (article(TITLE), "both"),
        (article(f"{TITLE} {TITLE}"), "both"),
        (article(f"{TITLE} Aviara", f"{TITLE} - Aviara"), "both"),
        (article(f"{TITLE} - Coast Echo", f"{TITLE} - Coast Echo"), "both"),
        (article(f"{TITLE} - Talks Collapse", f"{TITLE} - Talks Collapse"), "a"),
        (article(f"{TITLE} by one vote"), "a"),
    ],
)
def test_a_title_echoed_as_the_text(echo, expected):
    assert redundant(article(""), echo) == expected


def test_a_notice_does_not_vouch_for_the_headline_over_it():
    a, b = "Council approves harbour levy", "Harbour levy: council backs down"
    assert redundant(article(GERMAN, a), article(GERMAN, b)) is None


def test_a_fact_at_the_end_of_a_very_long_text_counts():
    text = " ".join(f"Vessel {number} tied up at the north quay." for number in range(1500))
    assert redundant(article(text), article(f"{text} Reyes resigned.")) == "a"


@given(st.text(), st.text(), st.text())
def test_any_content_covers_itself(title, text, other):
    assert covers(Wording.of(Content(title, text)), Wording.of(Content(title, text)))
    assert covers(Wording.of(Content(title, text)), Wording.of(Content(other, text))) in (True, False)
