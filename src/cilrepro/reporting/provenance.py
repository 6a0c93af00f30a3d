"""Says what made a number, and where that differs from the paper."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import isclose

from cilrepro.evaluation.results import Results
from cilrepro.methods import built_in
from cilrepro.pipeline.project import Project
from cilrepro.reporting.tolerances import PAPER
from cilrepro.runs.code import code_hash
from cilrepro.runs.spec import RunSpec
from cilrepro.sources.images import Prepared
from cilrepro.sources.named import NAMED

_SCALE = ("backbone", "epochs", "lr")  # the notes always give these
_SIZE_TOLERANCE = 0.01  # copies of ImageNet differ by a few training images


def _changes(project: Project, name: str, spec: RunSpec) -> list[str]:
    """The settings that are neither the method's published ones nor the experiment's own."""
    experiment = project.experiments[name]
    own = project.benchmarks[experiment.benchmark].settings | experiment.settings
    return [key for key in spec.departures if key not in own]


def _whole(data: Prepared) -> bool:
    """False for a sample of a named set."""
    named = NAMED.get(data.name)
    return not named or (
        isclose(data.train_images, named.train_images, rel_tol=_SIZE_TOLERANCE)
        and data.test_images == named.test_images
    )


def as_published(project: Project, results: Results, name: str) -> bool:
    """Whether an experiment ran on the whole of its data with the published recipe."""
    data = project.benchmarks[project.experiments[name].benchmark].data
    return all(
        spec.data.name == data
        and _whole(spec.data)
        and (spec.auxiliary is None or _whole(spec.auxiliary))
        and not _changes(project, name, spec)
        for spec in results.specs(name)
    )


def absent_inputs(project: Project, name: str) -> list[str]:
    """The sets that an experiment needs and the project lacks."""
    if name not in project.experiments:
        return []
    return list(filter(project.catalogue.absent, project.inputs_of(project.experiments[name])))


def stand_in(project: Project, experiments: Iterable[str]) -> str:
    """Says which sets the profile replaces for these experiments, if any."""
    benchmarks = [project.experiments[name].benchmark for name in experiments if name]
    replaced = dict.fromkeys(project.benchmarks[name].data for name in benchmarks)
    titles = [
        NAMED[n].title if n in NAMED else n for n in replaced if n != project.profile.stand_in
    ]
    if not project.profile.stand_in or not titles:
        return ""
    return f"{project.profile.stand_in} as a stand-in for {' and '.join(titles)}"


def headnote(project: Project) -> str:
    profile = project.profile
    if profile.name == PAPER:
        return "Profile paper: the papers' own data, networks and schedules, except where noted."
    replaced = (
        f" The {profile.stand_in} set stands in for every benchmark, so rows for different data "
        "sets can be the very same runs."
        if profile.stand_in
        else ""
    )
    return (
        f"Profile {profile.name}: a shortened run, not a reproduction.{replaced} "
        "The published values are shown for orientation only."
    )


@dataclass(frozen=True)
class Notes:
    """The lines under a table or a figure: one for each kind of fact."""

    project: Project
    results: Results

    def on(self, experiments: Iterable[str]) -> list[str]:
        """A fact that fits only some of the experiments names them."""
        shown = [name for name in dict.fromkeys(experiments) if name]
        run = [name for name in shown if self.results.specs(name)]
        lines = [self._fact(label, fact, run) for label, fact in _FACTS.items()]
        remarks = _gather(run, self._remarks).items()
        lines += [f"{remark}{self._who(names, run)}." for remark, names in remarks]
        return [*filter(None, lines), *self.needs(shown)]

    def needs(self, experiments: Iterable[str]) -> list[str]:
        """What the experiments that lack data would need."""
        shown = list(experiments)
        missing = [name for name in shown if not self.results.specs(name)]
        absent = _gather(missing, lambda name: absent_inputs(self.project, name))
        return [
            f"Not run without {NAMED[data].title}{self._who(names, shown)}. {NAMED[data].needs}"
            for data, names in absent.items()
        ]

    def _fact(self, label: str, fact: Callable[[list[RunSpec]], str], run: list[str]) -> str:
        """The commonest value comes last, and its experiments are not listed."""
        values = _gather(run, lambda name: [fact(self.results.specs(name))])
        if not values:
            return ""
        usual = max(values, key=lambda value: len(values[value]))
        parts = [value + self._who(names, run) for value, names in values.items() if value != usual]
        return f"{label}: {'; '.join([*parts, f'otherwise {usual}' if parts else usual])}."

    def _remarks(self, name: str) -> Iterable[str]:
        for spec in self.results.specs(name):
            if spec.auxiliary:
                size = f"{spec.auxiliary.train_images:,} images"
                yield f"Auxiliary data: {_name(spec.auxiliary)}, {size}"
            for key in _changes(self.project, name, spec):
                if key not in _SCALE:
                    yield f"Unlike the paper, {key} = {spec.settings[key]}"
            if spec.code != self._code.get(spec.method, spec.code):
                yield "Made by an older version of the training code"
            first = self._benchmarks[spec.key]
            data = self.project.benchmarks[self.project.experiments[name].benchmark].data
            if self.project.benchmarks[first].data != data:
                yield f"The very same runs as those of {first} are shown"

    def _who(self, names: list[str], shown: list[str]) -> str:
        """Names some of the experiments shown, by whole benchmarks and titles where possible."""
        declared, left, labels = self.project.experiments, list(names), []
        if len(names) == len(shown):
            return ""
        for key in ("benchmark", "title"):
            groups = defaultdict(set)
            for name in shown:
                groups[getattr(declared[name], key)].add(name)
            for label, members in groups.items():
                if members <= set(names) and members & set(left):
                    labels.append(label)
                    left = [name for name in left if name not in members]
        labels += [f"{declared[name].title} on {declared[name].benchmark}" for name in left]
        return " for " + (" and " if "," in "".join(labels) else ", ").join(labels)

    @cached_property
    def _code(self) -> dict[str, str]:
        """The present hash of each built-in method."""
        return {method: code_hash(method) for method in built_in()}

    @cached_property
    def _benchmarks(self) -> dict[str, str]:
        """By key, the first benchmark that each run serves."""
        return {
            spec.key: experiment.benchmark
            for name, experiment in reversed(self.project.experiments.items())
            for spec in self.results.specs(name)
        }


def _gather(names: list[str], values: Callable[[str], Iterable[str]]) -> dict[str, list[str]]:
    """The experiments that have each value."""
    found = defaultdict(list)
    for name in names:
        for value in dict.fromkeys(values(name)):
            found[value].append(name)
    return found


def _name(data: Prepared) -> str:
    return data.name if _whole(data) else f"a sample of {data.name}"


def _data(spec: RunSpec) -> str:
    data = spec.data
    return f"{_name(data)} ({data.train_images:,} training and {data.test_images:,} test images)"


def protocol(spec: RunSpec) -> str:
    first, *later = spec.task_sizes
    if later and first > max(later) + 1:
        return f"{first} classes, then {sum(later)} in {len(later)} task{'s' * (len(later) > 1)}"
    return f"{sum(spec.task_sizes)} classes in {len(spec.task_sizes)} tasks"


def _schedule(spec: RunSpec) -> str:
    return f"{spec.settings['epochs']} at {spec.settings['lr']:g}"


def _each(fact: Callable[[RunSpec], str]) -> Callable[[list[RunSpec]], str]:
    """An experiment's runs normally agree. Where they do not, each value is given."""
    return lambda specs: " or ".join(dict.fromkeys(map(fact, specs)))


_FACTS: dict[str, Callable[[list[RunSpec]], str]] = {
    "Data": _each(_data),
    "Protocol": _each(protocol),
    "Network": _each(lambda spec: spec.settings["backbone"]),
    "Epochs a task, and rate": _each(_schedule),
    "Seeds": lambda specs: ", ".join(map(str, sorted(spec.seed for spec in specs))),
}
