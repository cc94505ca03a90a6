import json
import shutil

import pytest

from samestory.errors import SetupError
from samestory.scoring.bundles.bundle import find_bundle, load_bundle
from samestory.scoring.bundles.catalogue import Catalogue


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(find_bundle("news"), tmp_path / "own")


def load_bundles(models):
    return [load_bundle(folder) for folder in Catalogue.of(models).required.values()]


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "granular/hybrid.ubj").write_bytes(b"x"), "hybrid.ubj does not match"),
        (lambda folder: (folder / "abstract/topics.npz").unlink(), "topics.npz: No such file"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "not JSON"),
        (lambda folder: (folder / "manifest.json").unlink(), "manifest.json: No such file"),
        (lambda folder: edit_manifest(folder, encoder={}), "encoder.name"),
        (lambda folder: edit_manifest(folder, format=99, future=1), "format 99.*upgrade samestory"),
    ],
)
def test_a_damaged_or_newer_bundle_is_refused_with_the_cause(folder, damage, cause):
    damage(folder)
    with pytest.raises(SetupError, match=cause):
        load_bundles(folder.parent)


def test_a_bundle_that_names_an_unknown_text_pipeline_asks_for_an_upgrade(folder):
    tasks = json.loads((folder / "manifest.json").read_text())["tasks"]
    tasks["granular"]["pipeline"] = "en.v99"
    edit_manifest(folder, tasks=tasks)
    with pytest.raises(SetupError, match=r"en\.v99; upgrade samestory"):
        load_bundle(folder)


def test_the_version_follows_the_content_and_not_the_layout(folder):
    shipped = load_bundle(find_bundle("news"))
    edit_manifest(folder)
    assert load_bundle(folder).version == shipped.version
    edit_manifest(folder, encoder={**shipped.encoder.model_dump(), "name": "other"})
    assert load_bundle(folder).version != shipped.version


def test_own_bundles_stand_beside_the_shipped_one_or_replace_it(folder):
    assert [bundle.name for bundle in load_bundles(folder.parent)] == ["news", "own"]
    edit_manifest(folder, encoder={**load_bundle(folder).encoder.model_dump(), "name": "mine"})
    folder.rename(folder.with_name("news"))
    assert [(bundle.name, bundle.encoder.name) for bundle in load_bundles(folder.parent)] == [
        ("news", "mine")
    ]


def test_the_shipped_bundle_is_small_and_holds_no_contact_details():
    assert sum(file.stat().st_size for file in find_bundle("news").rglob("*")) < 15_000_000
    for model in load_bundle(find_bundle("news")).tasks.values():
        terms = [*model.vocabulary.terms, *model.lexicon.terms]
        assert not [
            term
            for term in terms
            if "@" in term or (term.isdigit() and len(term) in (10, 11) and int(term) % 1000)
        ]
