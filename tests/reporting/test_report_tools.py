"""The page in a browser, and the tables in LaTeX."""

import html
import json
import os
import re
import shlex
import shutil
from contextlib import chdir

import pytest
from support.dumps import varied_project
from support.projects import ROOT, shell

from cilrepro.reporting import escaping
from cilrepro.reporting.render.drawing import SMALLEST_TYPE, WIDTH

pytestmark = pytest.mark.tools

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
if hasattr(os, "geteuid") and os.geteuid() == 0:
    FLAGS.append("--no-sandbox")
# The policy turns any request into an event. A frame can be narrower than a window.
PROBE = """<meta http-equiv="Content-Security-Policy"
  content="default-src 'unsafe-inline' data:">
<script>
const faults = [], all = selector => [...document.querySelectorAll(selector)];
addEventListener("securitypolicyviolation", event => faults.push(event.blockedURI));
addEventListener("error", event => faults.push(event.message));
const pause = () => new Promise(done => setTimeout(done, 50));
const onScreen = element => {
  const {top, bottom} = element.getBoundingClientRect();
  return element.checkVisibility() && top >= -1 && bottom <= innerHeight;
};
// Follows a link as a reader would, and then leaves its target by `leave`.
async function visit(clicked, leave) {
  const link = clicked.closest("a"), target = document.getElementById(link.hash.slice(1));
  link.focus();
  const top = scrollY;
  clicked.click();
  await pause();
  const there = target.contains(document.activeElement) && onScreen(target.querySelector(".back"));
  await leave(target);
  await pause();
  return there && document.activeElement === link && scrollY === top;
}
addEventListener("load", async () => {
  const target = link => document.getElementById(decodeURIComponent(link.hash.slice(1)));
  const back = run => run.querySelector(".back").click(), copied = [], first = [];
  const shown = selector => all(selector).filter(each => each.checkVisibility());
  const escape = () => dispatchEvent(new KeyboardEvent("keydown", {key: "Escape"}));
  Object.defineProperty(navigator, "clipboard", {value: {writeText: text => copied.push(text)}});
  const found = {
    verdicts: all("#verdict .verdict").filter(onScreen).length,
    folded: all(".part").every(each => !each.open),
    claim: await visit(all("#verdict a")[1], back),
    deviation: await visit(all("td a span")[0], back),
    keyboard: await visit(shown("td a").at(-1), escape),
    term: await visit(all("thead .term")[0], back),
    method: await visit(shown("a[href='#method-lwf-ss']")[0], back),
    reading: await visit(shown("#opening li .reading")[0], back),
    metric: await visit(shown("a[href='#run-mitm-table4'][data-metric=aia]")[0], run => {
      first.push(run.querySelector(".chosen").textContent.split(":")[0]);
      back(run);
    }),
    circle: await visit(shown("td a[href='#run-mitm']")[0], async run => {
      const other = run.querySelector(".setups tbody a");
      other.click();
      await pause();
      target(other).querySelector(".setups a[href='#run-mitm']").click();
      await pause();
      back(run);
    }),
    sample: await visit(all("td a[href='#run-dmc']")[0], async run => {
      const input = run.querySelector("input");
      input.value = "Ann's $& sample";
      input.dispatchEvent(new Event("input", {bubbles: true}));
      run.querySelector(".copy").click();
      await pause();
      copied.push(run.querySelector("[role=status]").textContent);
      back(run);
    }),
  };
  all("details").forEach(each => each.open = true);
  await pause();
  parent.postMessage(JSON.stringify({
    ...found, faults, copied, first,
    width: document.documentElement.clientWidth,
    sideways: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    spilling: all("td, th").filter(c => c.scrollWidth > c.clientWidth + 1).map(c => c.innerText),
    lost: all("a:not([download])").filter(a => !target(a)).map(a => a.href),
    images: all("img").filter(image => image.naturalWidth > 0).map(image => image.width),
  }), "*");
});
</script>"""
FRAME = """<script>onmessage = event => document.title = event.data</script>
<iframe src="probed.html" width="{}" height="640" style="border: 0"></iframe>"""


def program(*names):
    if not (found := next(filter(shutil.which, names), None)):
        pytest.skip(f"{names[0]} is not installed")
    return found


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools")
    with chdir(folder):
        varied_project(folder)
    (folder / "src").symlink_to(ROOT / "src")  # or `shell` would run whichever copy is installed
    shell(folder, "python3", "-m", "cilrepro", "report", "--profile", "paper")
    return folder / "reports/paper"


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_fits_loads_nothing_and_each_link_leads_there_and_back(report, tmp_path, width):
    browser = program(*BROWSERS)
    page = (report / "index.html").read_text(encoding="utf-8")
    probed = page.replace("<title>", f"{PROBE}<title>", 1)
    (tmp_path / "probed.html").write_text(probed, encoding="utf-8")
    (tmp_path / "frame.html").write_text(FRAME.format(width))
    words = [f"--user-data-dir={tmp_path / 'user'}", "--hide-scrollbars", "--dump-dom"]
    words += ["--virtual-time-budget=5000", (tmp_path / "frame.html").as_uri()]
    dom = shell(tmp_path, browser, *FLAGS, *words)
    found = json.loads(html.unescape(re.search("<title>(.*)</title>", dom)[1]))
    (command, status), images = found.pop("copied"), found.pop("images")
    assert found == {
        **{"faults": [], "spilling": [], "lost": [], "width": width, "sideways": 0},
        **dict.fromkeys(("folded", "claim", "method", "metric", "circle"), True),
        **dict.fromkeys(("deviation", "keyboard", "term", "reading", "sample"), True),
        **{"verdicts": 7, "first": ["AIA"]},
    }
    assert shlex.split(command)[-2:] == ["--source", "tinyimagenet=Ann's $& sample"]
    assert status == "Copied." and len(images) == 8
    assert SMALLEST_TYPE / 72 * min(images) / WIDTH >= 10  # pixels


@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_every_table_and_figure_compiles_fits_and_can_be_referred_to(report, tmp_path, columns):
    files = sorted([*report.glob("tables/*.tex"), *report.glob("figures/*.tex")])
    body = "\\clearpage\n".join(file.read_text(encoding="utf-8") for file in files)
    (tmp_path / "all.tex").write_text(
        rf"\documentclass[{columns}]{{article}}\usepackage{{booktabs,graphicx}}"
        rf"\graphicspath{{{{{report}/figures/}}}}\begin{{document}}{body}\end{{document}}",
        encoding="utf-8",
    )
    shell(tmp_path, program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "all.tex")
    log = (tmp_path / "all.log").read_text(errors="replace")
    assert not re.findall(r"Overfull \\hbox.*|Float too large.*|Missing character.*", log)
    labels = re.findall(r"\\newlabel{(.*?)}", (tmp_path / "all.aux").read_text())
    assert len(set(labels)) == len(labels) > len(files) > 20
    assert {"tab:mitm-4", "fig:scale"} < set(labels)


def test_every_character_compiles_without_a_package(tmp_path):
    """The range ends after the symbols, and includes letters that only other encodings have."""
    body = "\\par\n".join(escaping.latex(f"a{chr(code)}b") for code in range(0x2300))
    (tmp_path / "all.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", encoding="ascii"
    )
    shell(tmp_path, program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "all.tex")
    assert b"Missing character" not in (tmp_path / "all.log").read_bytes()


def test_another_process_writes_the_same_bytes(report, monkeypatch):
    before = {file: file.read_bytes() for file in report.rglob("*.*")}
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    shell(report.parents[1], "python3", "-m", "cilrepro", "report", "--profile", "paper")
    assert [file.name for file, content in before.items() if file.read_bytes() != content] == []
