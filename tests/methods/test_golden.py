"""No change moves a bundled method's results unless it raises that method's `REVISION`."""

import pytest
from support import golden

from cilrepro.files import read_json, write_json
from cilrepro.methods import mitm
from cilrepro.pretrained import external

STORED = read_json(golden.FILE)
REWRITE = "Run `python -m support.golden` in tests/."


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return golden.write_model(tmp_path_factory.mktemp("model"))


def moved(case, model):
    return golden.differences(STORED[case], golden.measure(case, STORED[case]["settings"], model))


@pytest.fixture
def heavier_trailing_loss(monkeypatch):
    sound = mitm.trailing_loss
    monkeypatch.setattr(mitm, "trailing_loss", lambda *arguments: 1.05 * sound(*arguments))


@pytest.mark.parametrize("case", golden.CASES)
def test_a_method_gives_the_values_of_its_revision(case, model):
    assert STORED.get(case, {}).get("revision") == golden.revision(case), REWRITE
    assert moved(case, model) == []


def test_a_changed_loss_is_noticed(model, heavier_trailing_loss):
    assert any("trailing" in line for line in moved("mitm", model))


def test_a_changed_scaling_for_a_pretrained_model_is_noticed(model, monkeypatch):
    sound = external.resize_as_pillow
    monkeypatch.setattr(
        external, "resize_as_pillow", lambda x, size, mode: sound(x, size, "bilinear")
    )
    assert moved(f"slda backbone={golden.PRETRAINED}", model)


def test_values_are_rewritten_only_for_a_higher_revision(
    tmp_path, monkeypatch, heavier_trailing_loss
):
    write_json(file := tmp_path / "golden.json", {"mitm": STORED["mitm"]})
    with pytest.raises(SystemExit):
        golden.rewrite(file, ["mitm"])
    assert read_json(file) == {"mitm": STORED["mitm"]}
    monkeypatch.setattr(mitm, "REVISION", higher := golden.revision("mitm") + 1, raising=False)
    golden.rewrite(file, ["mitm"])
    entry = read_json(file)["mitm"]
    assert entry["revision"] == higher and golden.differences(STORED["mitm"], entry)
