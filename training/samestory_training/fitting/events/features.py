"""What the same-event classifier sees. benchmarks/ablation.py measures each group."""

from samestory_training.fitting.classifying.classifiers import Directions


def _raising(names: str) -> dict[str, int]:
    return dict.fromkeys(names.split(), 1)


def _lowering(names: str) -> dict[str, int]:
    return dict.fromkeys(names.split(), -1)


FEATURE_GROUPS: dict[str, Directions] = {
    "length": {"shorter_length": 0, "longer_length": 0},
    "whole text": _raising(
        "tfidf_cosine rare_cosine present_cosine common_cosine common_most_found common_shared"
    ),
    "leads and titles": _raising("lead_cosine lead_most_found head_cosine head_least_found head_most_found"),
    "names": _raising("name_cosine lead_name_most_found rare_name_cosine rare_name_shared"),
    "numbers": _raising(
        "number_cosine number_shared lead_number_cosine lead_number_shared lead_number_most_found"
    ),
    "dates": _raising("weekday_cosine month_cosine") | _lowering("weekday_conflict month_conflict"),
    "word pairs": _raising("rare_pair_cosine pair_shared"),
    "conflicts": _lowering("""
        lead_name_conflict head_name_conflict lead_number_conflict
        head_alias_conflict lead_name_alias_conflict rare_name_alias_conflict
    """),
    "templates": _lowering("template_names template_numbers"),
    "aliases": _raising("""
        alias_cosine alias_most_found alias_shared head_alias_least_found head_alias_most_found
        head_alias_shared name_alias_cosine rare_name_alias_cosine lead_name_alias_least_found
        lead_name_alias_most_found lead_name_alias_shared
    """),
    "series": _lowering("other_serial other_direction"),
}
LEXICAL_FEATURES: Directions = {
    name: sign for group in FEATURE_GROUPS.values() for name, sign in group.items()
}
EMBEDDING_FEATURES: Directions = {"embedding_cosine": 1, "interpolated": 1, "formula": -1}
# For small data, in which the rest are learned by chance.
FEW_FEATURES = _raising("""
    tfidf_cosine rare_cosine common_cosine lead_cosine lead_most_found head_most_found alias_cosine
    rare_name_shared rare_pair_cosine head_name_conflict template_names template_numbers other_serial
    other_direction
""").keys()
