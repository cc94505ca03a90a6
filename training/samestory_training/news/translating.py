"""Machine-translates English headlines, whose labels then serve a language that has no labelled feed."""

from collections.abc import Collection

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

_MODEL = "google-t5/t5-small"  # knows German, French and Romanian
_BATCH, _MOST_TOKENS = 48, 48


def translations(headlines: Collection[str], language: str) -> dict[str, str]:
    """Leaves out those that came back empty or unchanged."""
    tokenizer, model = AutoTokenizer.from_pretrained(_MODEL), AutoModelForSeq2SeqLM.from_pretrained(_MODEL)
    ordered, found = sorted(set(headlines), key=lambda each: (len(each), each)), list[str]()
    for start in range(0, len(ordered), _BATCH):
        asked = [f"translate English to {language}: {each}" for each in ordered[start : start + _BATCH]]
        inputs = tokenizer(asked, return_tensors="pt", padding=True)
        found += tokenizer.batch_decode(
            model.generate(**inputs, max_new_tokens=_MOST_TOKENS), skip_special_tokens=True
        )
    return {old: new for old, new in zip(ordered, found, strict=True) if new not in ("", old)}
