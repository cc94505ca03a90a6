import pytest

from samestory.text.language import language_of


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The ferry ran aground\x85 in fog\ud800 on Monday with 212 passengers aboard.\uffff", "en"),
        ("Die Fähre ist am Montag im Nebel mit 212 Passagieren auf Grund gelaufen.", "de"),
        ("המעבורת עלתה על שרטון ביום שני בערפל כבד", "he"),
        ("這艘渡輪週一在濃霧中擱淺，船上載有兩百多名乘客。", "zh"),
        ("Oslo 2-1", None),
        ("", None),
    ],
    ids=range(6),
)
def test_language_of(text, code):
    assert language_of(text) == code
