"""The names under which feeds, tools and people keep each field of an article."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from typing import Literal

Field = Literal["title", "text", "id", "url", "published", "updated", "source", "language", "metadata"]
Slot = Field | Literal["time"]
Columns = Mapping[Slot, tuple[str, ...]]  # a record's own names for each field, best first

TITLE_FIELDS = ("title", "headline")
TEXT_FIELDS = (
    "text", "body", "content", "maintext", "content_text", "content_html", "description", "summary",
)  # fmt: skip
ID_FIELDS = ("id", "guid", "url", "link")
SUMMARIES = (
    "description", "summary", "short_description", "abstract", "lead_paragraph", "content_snippet", "snippet",
    "excerpt", "teaser", "standfirst", "trail_text", "lead", "lede",
)  # fmt: skip
NAMES: dict[Field, tuple[str, ...]] = {
    "title": (
        *TITLE_FIELDS, "article_title", "heading", "web_title", "news_title", "post_title", "story_title",
        "item_title", "article_headline", "headline_text", "headlines",
    ),
    "text": (
        "text", "body", "content:encoded", "content", "maintext", "content_text", "content_html", "article",
        "article_text", "full_text", "body_text", "article_body", "article_content", "full_content",
        "text_content", "post_content", "story_text", "news_text", "selftext", "plain_text", "raw_text",
        "body_html", "html", *SUMMARIES,
    ),
    "id": (*ID_FIELDS, "article_id"),
    "url": (
        "url", "link", "canonical", "canonical_url", "canonical_link", "web_url", "article_url", "story_url",
        "permalink", "alternate", "links", "external_url", "href", "uri", "source", "guid",
    ),
    "published": (
        "published", "published_at", "date_published", "date_publish", "date_gmt", "date_time_pub", "date",
        "pub_date", "iso_date", "publish_date", "published_date", "publication_date", "published_on",
        "web_publication_date", "first_published", "published_time", "publish_time", "time_published",
        "published_utc", "date_posted", "posted_at", "posted_on", "posted_date", "post_date_gmt", "post_date",
        "posted", "article_date", "dc:date", "issued", "timestamp", "datetime", "created_at", "created_utc",
        "created_on_time", "date_created", "created", "seendate", "time",
    ),
    "updated": (
        "updated", "updated_at", "date_modified", "date_modify", "date_updated", "modified_gmt", "modified",
        "last_modified", "last_updated",
    ),
    "source": (
        "source", "source_name", "source_title", "publisher", "publisher_name", "publication", "outlet",
        "media_name", "site_name", "news_site", "provider", "feed_title", "feed_name", "feed", "origin",
        "source_domain", "domain", "hostname", "site",
    ),
    "language": ("language", "lang", "language_code", "in_language", "meta_lang", "dc:language"),
    "metadata": ("metadata",),
}  # fmt: skip

# Monitoring tools' names, and those of other languages. One counts only where none of the above has a value.
OTHER_NAMES: dict[Field, tuple[str, ...]] = {
    "title": (
        "título", "titular", "manchete", "titre", "titolo", "titel", "Überschrift", "Ueberschrift",
        "Schlagzeile", "rubrik", "overskrift", "tittel", "otsikko", "tytuł", "tytul", "nagłówek", "titulek",
        "nadpis", "naslov", "titlu", "cím", "başlık", "baslik", "judul", "tiêu đề", "τίτλος", "заголовок",
        "название", "назва", "заглавие", "العنوان", "عنوان", "כותרת", "शीर्षक", "标题", "標題", "新闻标题",
        "タイトル", "見出し", "제목",
    ),
    "text": (
        "texto", "conteúdo", "contenido", "cuerpo", "corpo", "texte", "contenu", "testo", "contenuto",
        "Inhalt", "Volltext", "tekst", "inhoud", "innehåll", "teksti", "treść", "obsah", "conținut", "szöveg",
        "metin", "içerik", "isi", "nội dung", "κείμενο", "текст", "содержание", "النص", "المحتوى", "תוכן",
        "正文", "内容", "內容", "本文", "본문", "내용", "opening_text", "desc", "extract", "descrição",
        "descripción", "resumo", "resumen", "résumé", "chapô", "descrizione", "sommario", "Beschreibung",
        "Zusammenfassung", "beschrijving", "samenvatting", "ingress", "opis", "popis", "perex", "descriere",
        "özet", "açıklama", "описание", "опис", "摘要", "概要", "요약", "hit_sentence",
    ),
    "url": ("enlace", "lien", "ссылка", "посилання", "الرابط", "链接", "連結", "网址", "リンク", "링크"),
    "published": (
        "data de publicação", "fecha de publicación", "date de publication", "data di pubblicazione",
        "Veröffentlichungsdatum", "publicatiedatum", "data publikacji", "дата публикации", "发布时间",
        "发布日期", "公開日", "작성일", "fecha", "Datum", "data", "dato", "päivämäärä", "tarih", "tanggal",
        "ngày", "ημερομηνία", "дата", "التاريخ", "תאריך", "日期", "时间", "日付", "日時", "일자", "날짜",
    ),
    "source": (
        "fonte", "veículo", "fuente", "medio", "testata", "Quelle", "bron", "källa", "kilde", "lähde",
        "źródło", "zdroj", "izvor", "sursa", "forrás", "kaynak", "sumber", "nguồn", "πηγή", "источник",
        "джерело", "المصدر", "来源", "來源", "媒体", "언론사", "출처",
    ),
    "language": ("idioma", "langue", "lingua", "Sprache", "taal", "język", "язык", "语言", "言語", "언어"),
}  # fmt: skip
# Beside a column that has only the day.
TIMES = (
    "time", "published_time", "publish_time", "time_published", "publication_time", "hora", "heure", "ora",
    "Uhrzeit", "Zeit", "tijd", "tid", "godzina", "czas", "čas", "saat", "время", "时间", "時間", "時刻",
    "시간",
)  # fmt: skip

_SEPARATORS = re.compile(r"[\W_]+")
_LONGEST_NAME = 100
_MOST_CACHED_CHARS = 2000


def column_key(name: str) -> str:
    """What ` Text A`, `text_a` and `textA` have in common."""
    return _key(name) if len(name) <= _LONGEST_NAME else _key.__wrapped__(name)


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold()


def column_keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(column_key, names)) - {""}


def without_accents(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def _ranks(names: Iterable[str]) -> dict[str, int]:
    spellings = (spelling for name in names for spelling in (name, without_accents(name)))
    return {key: rank for rank, key in enumerate(dict.fromkeys(map(column_key, spellings)))}


_RANKS: dict[Slot, dict[str, int]] = {
    **{field: _ranks(NAMES[field] + OTHER_NAMES.get(field, ())) for field in NAMES},
    "time": _ranks(TIMES),
}
OTHER_KEYS = frozenset(_ranks(chain.from_iterable(OTHER_NAMES.values())))
ARTICLE_KEYS = frozenset(key for field in NAMES for key in _RANKS[field])
TITLE_KEYS = frozenset(_RANKS["title"])
# A page of records, or a label above a table, may have these too.
DETAIL_KEYS = ARTICLE_KEYS - TITLE_KEYS - _RANKS["text"].keys()


def columns_of(names: Iterable[object]) -> Columns:
    """Which of these names may hold each field."""
    short = tuple(name for name in names if isinstance(name, str) and len(name) <= _LONGEST_NAME)
    is_small = len(short) + sum(map(len, short)) <= _MOST_CACHED_CHARS
    return _columns(short) if is_small else _columns.__wrapped__(short)


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...]) -> Columns:
    keys = {name: column_key(name) for name in names}
    columns: dict[Slot, tuple[str, ...]] = {}
    for field, ranks in _RANKS.items():
        spellings = () if field == "time" else NAMES[field]
        # `_id` is a database's own, so it yields to every other name. `id` comes before `ID`.
        found = [name for name, key in keys.items() if key in ranks]
        found.sort(key=lambda name: (name[0] == "_", ranks[keys[name]], name not in spellings))
        columns[field] = tuple(found)
    return columns
