"""Says what made a number, and where that differs from the paper."""

from collections import defaultdict
from collections.abc import Iterable

from cilrepro.evaluation.results import Results
from cilrepro.methods import built_in
from cilrepro.pipeline.project import Project
from cilrepro.reporting.tolerances import PAPER
from cilrepro.runs.spec import RunSpec, code_hash
from cilrepro.sources.catalogue import NAMED

_SCALE = ("backbone", "epochs", "lr")  # `RunSpec.describe` gives these


def _changes(project: Project, name: str, spec: RunSpec) -> list[str]:
    """The settings that are neither the method's published ones nor the experiment's own."""
    experiment = project.experiments[name]
    own = project.benchmarks[experiment.benchmark].settings | experiment.settings
    return [key for key in spec.departures if key not in own]


def _whole(spec: RunSpec) -> bool:
    """False for a sample of a named set."""
    data, named = spec.data, NAMED.get(spec.data.name)
    return not named or (data.train_images, data.test_images) == (
        named.train_images,
        named.test_images,
    )


def as_published(project: Project, results: Results, name: str) -> bool:
    """Whether an experiment ran on its whole benchmark with the published recipe."""
    data = project.benchmarks[project.experiments[name].benchmark].data
    return all(
        spec.data.name == data and _whole(spec) and not _changes(project, name, spec)
        for spec in results.specs(name)
    )


def older_code(spec: RunSpec) -> bool:
    return spec.method in built_in() and spec.code != code_hash(spec.method)


def headnote(project: Project) -> str:
    profile = project.profile
    if profile.name == PAPER:
        return "Profile paper: the papers' own data, networks and schedules, except where noted."
    stand_in = (
        f" The {profile.stand_in} set stands in for every benchmark." if profile.stand_in else ""
    )
    return (
        f"Profile {profile.name}: a shortened run, not a reproduction.{stand_in} "
        "The published values are shown for orientation only."
    )


def notes(project: Project, results: Results, experiments: Iterable[str]) -> list[str]:
    """Data, network, schedule and seeds. A note that fits only some experiments names them."""
    found: dict[str, list[str]] = defaultdict(list)
    names = [name for name in dict.fromkeys(experiments) if name and len(results.of(name))]
    for name in names:
        specs = results.specs(name)
        seeds = sorted(spec.seed for spec in specs)
        lines = []
        for spec in specs:
            lines.append(("On " if _whole(spec) else "On a sample of ") + spec.describe())
            changes = [key for key in _changes(project, name, spec) if key not in _SCALE]
            lines += [f"Run with {key} = {spec.settings[key]}, unlike the paper" for key in changes]
            if older_code(spec):
                lines.append("Made by an older version of the training code")
        lines.append(f"Seed{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))}")
        for line in dict.fromkeys(lines):
            found[line].append(project.experiments[name].title)
    return [
        f"{line}." if len(titles) == len(names) else f"{line}: {'; '.join(titles)}."
        for line, titles in found.items()
    ]
