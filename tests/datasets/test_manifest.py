"""Manifests, and the flags that go with them."""

import json
import shlex

import pytest
from support.folders import colours, pets
from support.projects import edit_yaml

from cilrepro import api
from cilrepro.config.project import Project
from cilrepro.datasets.read_options import ReadOptions
from cilrepro.errors import UserError
from cilrepro.pipeline.plan import planned_jobs
from cilrepro.reporting.analysis.commands import run_command

# Each image's path, label and split. The labels cross the folders.
ROWS = [
    (f"{folder}/{n}.png", "é" if n % 2 else "007", "test" if n > 2 else "train")
    for folder in ("cat", "dog")
    for n in range(5)
]
PLAIN = "path,label,split\n" + "".join(",".join(row) + "\n" for row in ROWS)
UNSPLIT = PLAIN.replace(",split", "").replace(",train", "").replace(",test", "")


@pytest.fixture
def manifest(tmp_path):
    def write(content, name="labels.csv"):
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return str(root / name)

    root = pets(tmp_path / "photos")
    return write


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("/", "\\").replace(",", " , ").replace("\n", "\r"),
        "Pets, 2024\n\n" + PLAIN.replace("path,label,split", "File_Name,Label,Split") + ",,\n",
        PLAIN.replace("label", "species").replace("test", "VAL").replace("é", '"e\u0301"'),
        "id,path,label,split\n" + "".join(f"1,./{','.join(row)}\n" for row in reversed(ROWS)),
    ],
    ids=["plain", "excel", "utf-16", "windows", "title", "other names", "reordered"],
)
def test_each_row_gives_its_image_a_class_and_a_split(catalogue, manifest, content):
    prepared = catalogue.prepare(manifest(content))
    assert (prepared.name, prepared.classes) == ("labels.csv", ["007", "é"])
    train = colours(catalogue, prepared, "train", 2)
    assert (sorted(train[:4]), train[4:]) == ([0, 0, 2, 2], [1, 1])
    assert colours(catalogue, prepared, "test", 2) == [4, 4, 3, 3]


def test_json_lines_and_facil_lists_are_manifests(catalogue, manifest):
    lines = [json.dumps({"file_name": p, "label": c, "split": s}) for p, c, s in ROWS]
    as_json = catalogue.prepare(manifest("\n".join(lines), "metadata.jsonl"))
    assert as_json.fingerprint == catalogue.prepare(manifest(PLAIN)).fingerprint
    for split in ("test", "train"):
        text = "".join(f"{p} {10 if c == 'é' else 9}\n" for p, c, s in ROWS if s == split)
        file = manifest(text, f"{split}.txt")
    listed = catalogue.prepare(file)
    assert (listed.classes, colours(catalogue, listed, "test", 2)) == (["9", "10"], [4, 4, 3, 3])
    manifest("cat/4.png 9\ncat/3.png 10\n", "test.txt")
    assert catalogue.prepare(file).test_images == 2


def test_a_manifest_of_class_folders_is_the_same_set_as_the_folders(catalogue, manifest, tmp_path):
    folders = catalogue.prepare(str(tmp_path / "photos"))
    file = manifest("path,label\n" + "".join(f"{path},{path[:3]}\n" for path, *_ in ROWS))
    assert catalogue.prepare(file).fingerprint == folders.fingerprint
    assert catalogue.validation(file).fingerprint == (
        catalogue.validation(str(tmp_path / "photos")).fingerprint
    )


def test_validation_rows_beside_test_rows_are_reported(catalogue, manifest):
    prepared = catalogue.prepare(
        manifest(PLAIN.replace("cat/0.png,007,train", "cat/0.png,007,val"))
    )
    assert (prepared.train_counts, prepared.test_images) == ([3, 2], 4)
    assert "'cat/0.png'" in prepared.summary[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace(".png", ".gif"), "is not a manifest"),
        (PLAIN.encode("cp1252"), "Save it as 'CSV UTF-8'"),
        (PLAIN.replace("cat/1", "cat/9"), r"line 3: 'cat/9\.png' names no file"),
        (PLAIN.replace("dog/1", "dog/../cat/1"), "line 8 repeats the image of .*line 3"),
        (PLAIN.replace("cat/0.png,007", "cat/0.png,"), "line 2 has no label"),
        (PLAIN.replace("007,test", "007,"), "line 6: the split is '', not train or test"),
        (UNSPLIT.replace("é", "fox, red"), "line 3 has more cells than the header"),
        (PLAIN.replace("split", "Label"), "names a column twice"),
        (PLAIN.replace("label,split", "kind,site"), "class: kind, site.\n.*--label-column"),
        (PLAIN.replace("split", "subset"), "its column 'subset' may hold the split"),
        (UNSPLIT.replace("label", "label,is_train"), "its column 'is_train' may hold the split"),
        (PLAIN.replace("é,test", "e,test"), "No images in the test rows: 'é'"),
        (UNSPLIT.replace("é", "007"), "training rows of 1 class"),
    ],
    ids=lambda value: value[:30] if "path" not in str(value)[:6] else "",
)
def test_a_mistake_is_named_with_its_line(catalogue, manifest, content, message):
    with pytest.raises(UserError, match=message):
        catalogue.prepare(manifest(content))


def test_test_csv_beside_train_csv_is_the_test_split(catalogue, manifest):
    for split in ("test", "train"):
        rows = "".join(f"{p},{c}\n" for p, c, s in ROWS if s == split)
        file = manifest(f"path,label\n{rows}", f"{split}.csv")
    assert catalogue.prepare(file).fingerprint == catalogue.prepare(manifest(PLAIN)).fingerprint


def test_the_cache_tells_label_columns_and_edits_apart(catalogue, manifest):
    text = "path,label,folder\n" + "".join(f"{p},{c},{p[:3]}\n" for p, c, _ in ROWS)
    file = manifest(text)
    assert catalogue.prepare(file).classes == ["007", "é"]
    assert catalogue.prepare(file, None, ReadOptions("folder")).classes == ["cat", "dog"]
    assert catalogue.prepare(manifest(text.replace("007", "008"))).classes == ["008", "é"]


def test_a_label_column_is_refused_for_a_set_without_columns(catalogue, tmp_path):
    for data in ("digits", str(pets(tmp_path / "photos"))):
        with pytest.raises(UserError, match="has no columns"):
            catalogue.prepare(data, None, ReadOptions("kind"))


@pytest.fixture
def awkward(manifest, tmp_path):
    """A set that needs both flags."""
    (tmp_path / "photos/cat/1.png").write_bytes(b"")
    manifest("path,kind,site\n" + "".join(f"{p},{p[:3]},{c}\n" for p, c, _ in ROWS))
    return "photos/labels.csv"


def test_a_benchmark_its_remake_command_and_python_make_the_same_run(project, cli, awkward):
    def declare(declared):
        keys = {"label_column": "kind", "skip_unreadable": True}
        declared["benchmarks"]["own"] = {"data": awkward, "settings": {"epochs": 1}, **keys}
        declared["experiments"]["mine"] = {"method": "finetune", "benchmark": "own"}

    edit_yaml(project / "stages/experiments.yaml", declare)
    (job,) = planned_jobs(Project.open(), ["mine"])
    assert (job.spec.class_order, job.spec.data.train_counts) == (["cat", "dog"], [3, 4])
    status, output = cli(*shlex.split(run_command(Project.open(), "mine", job.spec))[1:])
    assert status == 0 and "Skipped 1 unreadable training image: 'cat/1.png'." in output
    keys = {"label_column": "kind", "skip_unreadable": True, "settings": {"epochs": 1}}
    assert api.run("finetune", awkward, "runs/mine-seed-0", **keys).record["key"] == job.spec.key


def test_tune_takes_the_flags_and_hands_them_on(cli, awkward):
    flags = "--label-column kind --skip-unreadable"
    words = f"tune finetune --data {awkward} --grid epochs=1 --jobs 1 --out search {flags}"
    status, output = cli(*words.split())
    assert status == 0 and f"--profile quick {flags} --set epochs=1" in output
