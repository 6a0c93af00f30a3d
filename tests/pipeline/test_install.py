"""The package as a user installs it, away from the checkout."""

import json
import re
import shutil
import site
import sys
from pathlib import Path

import pandas as pd
import pytest
from support.projects import ROOT, edit_yaml, keep_only, paint, shell

from cilrepro.config.project import Project
from cilrepro.files import read_yaml

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


def test_init_gives_the_checkout_s_pipeline_and_overwrites_nothing(cli, monkeypatch):
    paint(Path("study/photos"), 1)
    assert cli("init", "study")[0] == 0
    for name in ("dvc.yaml", "params.yaml", "stages/experiments.yaml", ".dvc/config"):
        assert Path("study", name).read_bytes() == (ROOT / name).read_bytes()
    Path("study/params.yaml").write_text("lambda: 0.5")
    status, output = cli("init", "study")
    assert status == 2 and "already has" in output
    monkeypatch.chdir("study")
    assert Project.open().params.leading_weight == 0.5


def test_a_new_project_says_how_to_get_results_and_can_report_on_a_clone_s(cli, monkeypatch):
    cli("init", "study")
    monkeypatch.chdir("study")
    assert not Path("reports/recorded").exists()
    status, output = cli("report", "--profile", "laptop")
    assert status == 2 and "has no laptop results yet" in output
    assert "set 'profile: laptop' in params.yaml" in output and "--dumps CLONE/" in output
    status, output = cli("check", "--profile", "laptop")
    assert status == 2 and "no laptop results" in output

    keep_only(Path(), ["mitm"])
    dumps = ["--dumps", ROOT / "reports/recorded/laptop"]
    assert cli("report", "--profile", "laptop", *dumps)[0] == 0
    status, output = cli("check", "--profile", "laptop", *dumps)
    assert status == 1 and "no recorded value; `cilrepro calibrate` records one" in output


def install(folder, source):
    """A new environment, which borrows this one's libraries but not its cilrepro."""
    shell(folder.parent, sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    python = folder / "bin/python"
    shell(folder, python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", source)
    assert str(packages) in shell(folder, python, "-c", "import cilrepro; print(cilrepro)")
    files = (packages / "cilrepro").rglob("*")
    return {
        f.relative_to(packages): f.read_bytes() for f in files if f.is_file() and f.suffix != ".pyc"
    }


@pytest.mark.tools
def test_a_wheel_and_a_git_url_both_run_and_make_a_working_project(tmp_path):
    source, study = tmp_path / "source", tmp_path / "my study"
    for name in shell(ROOT, "git", "ls-files", "-co", "--exclude-standard").splitlines():
        if (ROOT / name).exists():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    for words in ("init", "add --all", "commit --message Start"):
        shell(source, "git", *words.split())
    shell(tmp_path, *PIP, "wheel", *OFFLINE, source)
    from_wheel = install(tmp_path / "wheel", *tmp_path.glob("*.whl"))
    assert install(tmp_path / "git", f"git+{source.as_uri()}") == from_wheel
    shutil.rmtree(source)

    cilrepro = tmp_path / "wheel/bin/cilrepro"
    words = ["run", "mitm", "--data", "digits", "--set", "classes=4", "--out", "out"]
    assert "faa" in shell(tmp_path, cilrepro, *words)

    # The manual's own lines, added to a project that is cut down to one of ours.
    shell(tmp_path, cilrepro, "init", study)
    keep_only(study, ["mitm"])
    manual = (ROOT / "docs/own-comparison.md").read_text()
    added = read_yaml(re.search(r"```yaml\n(.*?)```", manual, re.S)[1])
    edit_yaml(study / "stages/experiments.yaml", lambda d: [d[k].update(added[k]) for k in added])
    edit_yaml(study / "params.yaml", lambda params: params.update(only=["flowers"]))
    paint(study / "photos/flowers", 20, {str(n): (40 * n, 220 - 40 * n, 0) for n in range(6)})
    shutil.copy(ROOT / "examples/averaged_replay.py", study / "my_method.py")
    output = shell(study, "dvc", "repro")
    assert len(re.findall(r"-flowers, seed \d finished", output)) == 9
    assert "mitm, seed" not in output
    table = pd.read_csv(study / "reports/quick/tables/own-flowers.csv")
    assert {"finetune", "mitm", "My method"} <= set(table["row"])
    headline = json.loads((study / "reports/quick/metrics.json").read_text())["mine-flowers"]
    assert headline["faa"] == round(table.set_index("row")["faa_mean"]["My method"], 2)

    # The stages ran the installed package: an edit to it is what makes the report stale.
    (figures,) = tmp_path.glob(
        "wheel/lib/*/site-packages/cilrepro/reporting/render/figures/scale.py"
    )
    figures.write_text(figures.read_text() + "# edited\n")
    stages = re.findall(r"Running stage '(\S+)'", shell(study, "dvc", "repro"))
    assert stages == ["prepare@quick", "report@quick"]
