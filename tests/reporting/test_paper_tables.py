"""Tables that go into a paper as they are: their LaTeX, and `cilrepro report --table`."""

import io
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from support.dumps import contents_of, declarations, declare, dump
from support.projects import keep_only

from cilrepro.config.project import Project
from cilrepro.errors import UserError
from cilrepro.evaluation.glossary import TERMS
from cilrepro.evaluation.results import MEASURES
from cilrepro.reporting.escaping import drawable, latex, latex_label, plain


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with chdir(folder := declarations(tmp_path_factory.mktemp("tables"))):
        keep_only(folder, ["mitm", "ewc", "lwf", "joint"])
        on_pets = {"method": "finetune", "benchmark": "pets"}
        declare(folder, {"pets": {"data": "pets"}}, mine=on_pets, base=on_pets)
        project = Project.open()
        for name, final in (("joint", 80), ("mitm", 50), ("ewc", 50), ("lwf", 10)):
            dump(project, name, 0, final, exact=name != "mitm")
        for seed in (0, 1):
            dump(project, "mine", seed, 60 + 2 * seed, lr=0.1)
            dump(project, "base", seed, 15)
    return folder


@pytest.fixture(scope="module")
def tables(folder):
    with chdir(folder):
        return contents_of(Project.open()).tables


@pytest.fixture
def report(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda *words: cli("report", *words)


def bold(tex, row):
    """For the row's own line and the next, the columns that are bold."""
    lines = re.search(rf"^{row} &.*\n.*", tex, re.M)[0].splitlines()
    return [
        [at for at, cell in enumerate(line.split("&")[2:]) if "textbf" in cell] for line in lines
    ]


def test_bold_follows_each_metric_s_direction_and_skips_joint_training_and_bounds(tables):
    """The columns are FAA, AIA, forgetting, min-ACC and FAσ, which is 0 in all our rows."""
    tex = tables["mitm-1"].latex()
    assert bold(tex, "Joint training") == [[], []] and bold(tex, "LwF")[0] == []
    assert bold(tex, "EWC")[0] == [0, 1, 2]
    assert bold(tex, "MITM") == [[0, 1, 2], [0, 1, 2, 3, 4]]


def test_a_user_s_table_has_a_caption_a_label_and_no_word_of_the_pipeline(tables):
    values, differences = tables["own-pets"].latex().split("\n\n")
    assert r"\caption{Class-incremental results on pets. In percent" in values
    assert r"\label{tab:own-pets}" in values and r"\label{tab:own-pets-differences}" in differences
    assert r"finetune (mine) & \textbf{61.00}{\scriptsize$\pm$1.4} & " in values
    assert "FAA is the final average accuracy" in values and "2 seeds (0, 1)" in values
    assert "+46.00" in differences and "paired t-test" in differences and "t-test" not in values
    assert not re.findall("[Yy]our|Profile|yaml", values + differences)


@pytest.mark.parametrize("format", ["md", "tex", "csv"])
def test_one_table_is_printed_alone_and_nothing_is_written(report, tables, format):
    words = [] if format == "md" else ["--format", format]
    assert report("--table", "own-pets", *words) == (0, tables["own-pets"].text(format))
    assert not Path("reports/quick").exists()


def test_the_brief_report_prints_the_user_s_table_and_writes_nothing(report, tables):
    status, output = report("--brief")
    assert status == 0 and tables["own-pets"].markdown() in output
    assert not Path("reports/quick").exists()


def test_differences_are_printed_with_what_made_each_side(report):
    status, output = report("--table", "differences-pets", "--format", "csv")
    faa = pd.read_csv(io.StringIO(output)).iloc[0]
    assert status == 0 and faa["mean"] == 46 and faa["against_which_seeds"] == "0 1"
    assert faa["experiment_schedule"].endswith("0.1") and faa["against_schedule"].endswith("0.01")
    tex = report("--table", "differences-pets", "--format", "tex")[1]
    assert re.findall(r"\\label{(.*)}", tex) == ["tab:differences-pets"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--table", "pets"], "Did you mean 'own-pets'"),
        (["--format", "tex"], "--format needs --table"),
        (["--table", "mitm-1", "--format", "pdf"], "'pdf' is not one of"),
    ],
)
def test_a_wrong_request_is_refused(report, words, message):
    status, output = report(*words)
    assert status == 2 and message in output


def test_only_what_is_marked_as_maths_is_maths():
    title, glyphs = r"$5 or $6 a_b \(\lambda \beta^2\)", range(128)
    assert latex(title) == r"\$5 or \$6 a\_b $\lambda \beta^2$"
    assert plain(title) == "$5 or $6 a_b λβ^2"
    assert drawable(title, glyphs, 15) == "\\$5 or \\$6 a_b\n$\\lambda \\beta^2$"


@pytest.mark.parametrize("maths", [r"\input{x}", r"\lamda", "a^{", "5%", "a$ b $c", "é"])
def test_maths_that_latex_could_not_set_is_refused(maths):
    with pytest.raises(UserError, match="cannot be set as maths"):
        latex(rf"\({maths}\)")


def test_labels_are_plain_and_distinct():
    labels = [latex_label(name) for name in ("own-a_b", "own-a-b", "own-aüb", "murata-1")]
    assert len(set(labels)) == 4 and re.fullmatch("[a-z0-9-]+", "".join(labels))


def test_every_measure_has_a_title_a_definition_and_a_direction():
    assert set(TERMS) == set(MEASURES)


@pytest.mark.parametrize("recorded", [False, True])
def test_the_brief_report_on_digits_ends_with_the_place_of_the_real_results(
    cli, folder, tmp_path, monkeypatch, recorded
):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy"))
    if recorded:
        (real := Path("reports/recorded/laptop/README.md")).parent.mkdir(parents=True)
        real.touch()
    last = cli("report", "--brief")[1].splitlines()[-1]
    assert ("digits" in last and "reports/recorded/laptop/README.md" in last) == recorded
