"""The shell commands that reproduce a run."""

import json
import shlex
from pathlib import Path

from cilrepro.config.project import Project
from cilrepro.datasets.named import NAMED
from cilrepro.reporting.analysis.provenance import whole
from cilrepro.store.spec import RunSpec

PLACEHOLDER = "PATH/TO/"  # starts a path that the reader must fill in


def launch_command(project: Project, name: str) -> str:
    return shlex.join(["cilrepro", "launch", "--profile", project.profile.name, "--only", name])


def command_for(project: Project, name: str, spec: RunSpec, runs: list[RunSpec]) -> str:
    """The command that makes `spec` again, which is one of the experiment's `runs`."""
    out = f"runs/{name}-seed-{spec.seed}"
    if [run.seed for run in runs].count(spec.seed) > 1:
        out += f"-{spec.key[:6]}"
    samples = [data.name for data in (spec.data, spec.auxiliary) if data and not whole(data)]
    if not samples:
        return run_command(project, name, spec, out)
    # To `cilrepro run`, a set's name would mean the whole set, or whatever its source is now.
    words = ["cilrepro", "remake", spec.key, "--profile", project.profile.name, "--out", out]
    for data in samples:
        if project.params.sources.get(data, "download") in ("download", "absent"):
            words += ["--source", f"{data}={PLACEHOLDER}{data}-sample"]
    return shlex.join(words)


def placeholders(command: str) -> dict[str, tuple[str, str]]:
    """By each word with a placeholder, as it is quoted: what comes before that, and the rest."""
    parts = {shlex.quote(word): word.partition(PLACEHOLDER) for word in shlex.split(command)}
    return {word: (before, found + rest) for word, (before, found, rest) in parts.items() if found}


def run_command(project: Project, name: str, spec: RunSpec, out: str = "") -> str:
    """A `cilrepro run` command with every setting, so later changes to defaults do not matter."""
    experiment = project.experiments[name]
    benchmark = project.benchmarks[experiment.benchmark]
    data = spec.data.name if benchmark.data in NAMED else _portable(benchmark.data)
    words = ["cilrepro", "run", _portable(experiment.method), "--data", data]
    if benchmark.image_size:
        words += ["--image-size", str(benchmark.image_size)]
    if not benchmark.flip:
        words.append("--no-flip")
    words += experiment.read_options.flags()
    words += ["--profile", project.profile.name, "--seed", str(spec.seed)]
    words += ["--out", out or f"runs/{name}-seed-{spec.seed}"]
    settings = dict(spec.settings)
    if spec.auxiliary and spec.auxiliary.name not in NAMED:
        settings["auxiliary"] = _portable(experiment.auxiliary or spec.auxiliary.name)
    scaled = project.profile.overrides(spec.method)  # which a null must undo
    for key, value in settings.items():
        if value is not None or key in spec.departures or key in scaled:
            words += ["--set", f"{key}={_set_value(value)}"]
    return shlex.join(words)


def _set_value(value: object) -> str:
    """Formats a value as `--set` parses it."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _portable(path: str) -> str:
    """Keeps a name or a relative path. An absolute or home path becomes a placeholder."""
    if Path(path).is_absolute() or path.startswith("~"):
        return f"{PLACEHOLDER}{Path(path).name}"
    return f"./{path}" if path.startswith("-") else path
