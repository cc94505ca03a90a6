import pytest

from samestory.errors import InputError
from samestory.files import read_text
from tests.files.test_articles import feed, texts_of

TEXTS = {
    "cp1252": "“No one was hurt,” said the café’s owner.\nZoë’s play opens – and sells out.",
    "cp1250": "Prom osiadł na mieliźnie.\nPasażerowie są już bezpieczni.",
    "iso8859-2": "Prom osiadł na mieliźnie.\nPasażerowie są już bezpieczni.",
    "cp1251": "Паром сел на мель.\nПассажиров доставили на берег.",
    "koi8-r": "Паром сел на мель.\nПассажиров доставили на берег.",
    "cp1253": "Το πλοίο προσάραξε στην ομίχλη.\nΌλοι οι επιβάτες είναι ασφαλείς.",
    "cp1254": "Feribot siste karaya oturdu.\nYolcuların tamamı sağ salim kıyıya çıkarıldı.",
    "cp932": "フェリーが濃霧で座礁した。\n乗客は全員無事だった。",
    "gb18030": "渡轮在浓雾中搁浅。\n所有乘客已经安全上岸。",
    "cp949": "여객선이 안개 속에서 좌초했다.\n승객은 전원 구조됐다.",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "a.txt").write_bytes(content)
        return read_text(tmp_path / "a.txt")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_is_read_without_a_word(read, encoding, caplog):
    assert read("Café “fire”\r\nin Aldwick".encode(encoding)) == "Café “fire”\nin Aldwick"
    assert not caplog.text


@pytest.mark.parametrize("encoding", TEXTS)
def test_a_code_page_is_found_and_named(read, encoding, caplog):
    assert read(TEXTS[encoding].encode(encoding)) == TEXTS[encoding]
    assert "is read as" in caplog.text


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"], ids=["plain", "marked"])
@pytest.mark.parametrize("line", [1, 2, 3])
@pytest.mark.parametrize("language", ["cp1252", "cp1251", "gb18030"])
def test_a_damaged_byte_in_utf_8_names_its_line(read, language, line, mark):
    lines = [*TEXTS[language].encode().split(b"\n")]
    lines.insert(line - 1, b"caf\xe9 fire")
    with pytest.raises(InputError, match=f"line {line}: the text is not UTF-8"):
        read(mark + b"\n".join(lines))


@pytest.mark.parametrize("start", ["", "\n", "\r\n\r\n "])
@pytest.mark.parametrize(("encoding", "title"), [("windows-1251", "Паром"), ("iso-8859-2", "Śląsk")])
def test_a_feed_is_read_as_it_declares(start, encoding, title):
    xml = f'{start}<?xml version="1.0" encoding="{encoding}"?>{feed(title)}'
    assert texts_of(xml.encode(encoding)) == [(title, "")]


def test_an_encoding_may_be_named():
    assert texts_of("title\nCafé\n".encode("cp850"), encoding="cp850") == [("Café", "")]
