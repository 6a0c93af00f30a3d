"""`check` fails on results that the project would not give now, and names the cause."""

import shutil
from pathlib import Path

import pytest
from PIL import Image
from support import backbones
from support.dumps import declare
from support.projects import edit_yaml, paint
from support.studies import METHOD, set_params, study

from cilrepro.config.project import Project
from cilrepro.config.staleness import Staleness
from cilrepro.pipeline.evaluate import evaluate
from cilrepro.pipeline.plan import write_plans
from cilrepro.pipeline.recording import Recorder
from cilrepro.pipeline.train import train_stage
from cilrepro.store.folder import RunFolder

READS = 'from pathlib import Path\nPRIOR = (Path(__file__).parent / "prior.txt").read_text()\n'


def reproduce():
    """The stages of `dvc repro` up to the report, in this process."""
    shutil.rmtree("data/quick", ignore_errors=True)
    write_plans(Project.open())
    train_stage("quick", "others")
    evaluate(Project.open())


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A project with one run of a user's method, backbone and images. It is recorded too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := study(tmp_path_factory.mktemp("study")))
        paint(folder / "photos", 6)
        Path("mine.py").write_text(READS + METHOD)
        Path("prior.txt").write_text("1")
        backbone = str(backbones.write_file(folder / "net").relative_to(folder))
        edit_yaml(folder / "stages/experiments.yaml", lambda found: found.update(experiments={}))
        own = {"data": "photos", "settings": {"epochs": 1, "backbone": backbone}}
        declare(folder, {"own": own}, mine={"method": "mine.py", "benchmark": "own"})
        reproduce()
        Recorder(Project.open()).update()
        return folder, backbone


@pytest.fixture
def backbone(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(trained[0], tmp_path / "copy"))
    return Path(trained[1])


def reasons(dumps="data/quick/train"):
    return Staleness(Project.open()).reasons("mine", [RunFolder(Path(dumps, "mine/seed-0")).spec()])


def append(name, text):
    Path(name).write_text(Path(name).read_text() + text)


def in_benchmark(**values):
    edit_yaml(Path("stages/experiments.yaml"), lambda d: d["benchmarks"]["own"].update(values))


CHANGES = {
    "pace is now 0.5, and was 0.1": lambda _: set_params(settings={"pace": 0.5}),
    "epochs is now 2, and was 1": lambda _: set_params(epochs=2),
    "epochs now comes from params.yaml": lambda _: set_params(epochs=1),
    "epochs is no longer set to 1": lambda file: in_benchmark(settings={"backbone": str(file)}),
    "flip is now False": lambda _: in_benchmark(flip=False),
    "mine.py has changed": lambda _: append("mine.py", "EDITED = 1\n"),
    "prior.txt has changed": lambda _: append("prior.txt", "0"),
    "prior.txt is gone": lambda _: Path("prior.txt").unlink(),
    "another mine.py has changed": lambda file: append(file, "EDITED = 1\n"),
    "weights.safetensors has changed": lambda _: Path("net/weights.safetensors").write_bytes(
        b"other"
    ),
    "the images of photos have changed": lambda _: Image.new("RGB", (20, 16)).save(
        "photos/007/0.png"
    ),
}


@pytest.mark.parametrize("cause", CHANGES)
def test_a_change_makes_both_a_run_and_a_recorded_dump_stale(backbone, cause):
    assert reasons() == reasons("reports/recorded/quick") == []
    CHANGES[cause](backbone)
    for found in (reasons(), reasons("reports/recorded/quick")):
        assert len(found) == 1 and cause in found[0]


def test_a_comment_or_a_value_that_the_run_had_anyway_changes_nothing(backbone):
    append("mine.py", "# A comment.\n")
    set_params(settings={"pace": 0.1})
    assert reasons() == []


def test_our_own_refactor_ages_a_run_but_not_a_recorded_dump(backbone, monkeypatch):
    monkeypatch.setattr("cilrepro.config.staleness.code_hash", lambda method: "refactored")
    assert len(reasons()) == 1 and reasons("reports/recorded/quick") == []
    monkeypatch.setattr("cilrepro.config.staleness.revision", lambda method: 2)
    assert reasons("reports/recorded/quick") == ["mine.py is now at revision 2, and was at 1"]


def test_check_fails_on_a_stale_run_even_after_a_new_report_until_it_is_redone(cli, backbone):
    assert cli("calibrate", "--seeds", "2", "--jobs", "1")[0] == cli("check")[0] == 0
    Path("prior.txt").write_text("2")
    status, table = cli("report", "--table", "own-own")
    assert status == 0 and "¶" in table
    status, verdict = cli("check")
    assert status == 1 and "prior.txt has changed" in verdict
    reproduce()
    assert cli("check")[0] == 0


def test_other_seeds_make_a_run_stale(backbone):
    set_params(seeds=[0, 1])
    assert reasons() == ["its seeds are now [0, 1], and were [0]"]


def test_a_renamed_method_and_folder_are_current_again_without_training(backbone):
    Path("mine.py").rename("renamed.py")
    Path("photos").rename("pictures")
    in_benchmark(data="pictures")
    declare(Path(), mine={"method": "renamed.py", "benchmark": "own"})
    assert reasons() == ["its method is now renamed.py, and was mine.py"]
    reproduce()
    assert reasons() == [] and len(list(Path().glob("data/runs/*/run.json"))) == 1
