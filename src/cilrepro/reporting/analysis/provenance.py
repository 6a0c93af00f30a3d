"""The data, settings and code behind each experiment, and how they differ from the paper's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import isclose

from cilrepro.config.experiment import DECLARED
from cilrepro.config.project import Project
from cilrepro.config.staleness import Staleness
from cilrepro.datasets.images import DatasetInfo
from cilrepro.datasets.named import NAMED
from cilrepro.errors import counted
from cilrepro.evaluation.results import Results
from cilrepro.reporting.analysis.readings import Readings
from cilrepro.reporting.analysis.repeats import Repeats, span, summarise
from cilrepro.reporting.analysis.tolerances import seed_list
from cilrepro.store.record import RunRecord
from cilrepro.store.spec import FROZEN

SAMPLE, STALE = "§", "¶"  # footnote marks: run on part of a data set, out of date
NO_BUFFER = "none"
_SIZE_TOLERANCE = 0.01  # copies of ImageNet differ by a few training images


@dataclass(frozen=True)
class Provenance:
    project: Project
    results: Results
    live: bool = True  # False ignores the current code and which data sets are available
    _stale: dict[str, list[str]] = field(default_factory=dict, init=False)

    def ran(self, names: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if self.results.specs(name)]

    def changes(self, name: str, spec: RunRecord) -> list[str]:
        """The settings that are neither the method's published ones nor the experiment's own."""
        declared = self.project.experiments[name].chosen(origins=DECLARED)
        own = [key for key, (value, _) in declared.items() if value == spec.settings.get(key)]
        return [key for key in spec.changes if key not in own]

    def as_published(self, name: str) -> bool:
        """Whether an experiment ran on the whole of its data with the published recipe."""
        specs = self.results.specs(name)
        return (
            bool(specs)
            and not self.samples([name])
            and all(s.data.name == self.declared(name) and not self.changes(name, s) for s in specs)
        )

    def not_scaled_down(self, name: str) -> bool:
        """Stricter than `as_published`: the experiment's own settings keep the recipe too."""
        specs = self.results.specs(name)
        return self.as_published(name) and not any(spec.departures for spec in specs)

    def declared(self, name: str) -> str:
        """The name or path of the set that an experiment's benchmark asks for."""
        return self.project.benchmarks[self.project.experiments[name].benchmark].data

    def absent(self, name: str) -> list[str]:
        return absent_inputs(self.project, name) if self.live else []

    def stale(self, name: str) -> list[str]:
        """Each reason why an experiment's dumps are not what the project would make now."""
        if name not in self._stale:
            runs = self.results.specs(name) if self.live else []
            self._stale[name] = self._staleness.reasons(name, runs)
        return self._stale[name]

    def samples(self, names: Iterable[str]) -> list[str]:
        """The data sets of which these experiments used only a sample."""
        found = []
        for spec in self._specs(names):
            if not whole(spec.data):
                found.append(data_name(spec.data))
            if spec.auxiliary and not whole(spec.auxiliary):
                found.append(f"{data_name(spec.auxiliary)} as auxiliary data")
        return list(dict.fromkeys(found))

    def marks(self, names: list[str]) -> str:
        applies = {SAMPLE: self.samples(names), STALE: any(map(self.stale, names))}
        return "".join(f" {mark}" for mark in applies if applies[mark])

    def other_data(self, names: Iterable[str]) -> str:
        """The stand-in or sample that replaced the benchmarks' data. Empty if none did."""
        shown, stand_in = [name for name in names if name], self.project.profile.stand_in
        replaced = dict.fromkeys(
            NAMED[data].title
            for name in shown
            if (data := self.declared(name)) in NAMED and data != stand_in
        )
        if stand_in and replaced:
            return f"{stand_in} as a stand-in for {' and '.join(replaced)}"
        sets = [spec.data for spec in self._specs(shown)]
        return "" if all(map(whole, sets)) else " and ".join(dict.fromkeys(map(data_name, sets)))

    def scale(self, names: Iterable[str]) -> str:
        """The data, networks, schedules and seeds of some experiments, in one line."""
        ran = self.ran(names)
        return f"{self.setup(ran)}; {self.length(ran)}" if ran else ""

    def setup(self, names: Iterable[str]) -> str:
        """The data and networks alone."""
        specs = self._specs(names)
        sets = ", ".join(dict.fromkeys(data_name(spec.data) for spec in specs))
        networks = ", ".join(dict.fromkeys(spec.settings["backbone"] for spec in specs))
        return f"{sets}; {networks}" if specs else ""

    def length(self, names: Iterable[str]) -> str:
        """The schedules and seeds alone."""
        ran = self.ran(names)
        return f"{_epochs(self._specs(ran))}; {self.seeds(ran)}" if ran else ""

    def seeds(self, names: Iterable[str]) -> str:
        return summarise(map(self.repeats, names))

    def repeats(self, name: str) -> Repeats:
        return Repeats.of(self.results.specs(name))

    def fact(self, name: str, fact: Callable[[RunRecord], str]) -> str:
        """An experiment's runs normally agree. Where they do not, each value is given."""
        return " or ".join(dict.fromkeys(map(fact, self.results.specs(name))))

    def made_by(self, name: str) -> dict[str, object]:
        """The columns `MADE_BY`, with which a line of a CSV file says what made its numbers."""
        repeats = self.repeats(name)
        return {column: self.fact(name, fact) for column, fact in FACTS.items()} | {
            "which_seeds": seed_list(repeats.seeds),
            "class_orders": " ".join(repeats.class_orders),
            "runs": repeats.runs,
            "profile": self.project.profile.name,
        }

    @cached_property
    def readings(self) -> Readings:
        return Readings.of(self.project.root)

    def _specs(self, names: Iterable[str]) -> list[RunRecord]:
        return [spec for name in names for spec in self.results.specs(name)]

    @cached_property
    def _staleness(self) -> Staleness:
        return Staleness(self.project)


def absent_inputs(project: Project, name: str) -> list[str]:
    """The data sets that an experiment needs and that are not available."""
    if name not in project.experiments:
        return []
    return list(filter(project.catalogue.absent, project.experiments[name].sets))


def whole(data: DatasetInfo) -> bool:
    """Whether this is a full data set, not a sample of a named one."""
    named = NAMED.get(data.name)
    return not named or (
        isclose(data.train_images, named.train_images, rel_tol=_SIZE_TOLERANCE)
        and data.test_images == named.test_images
    )


def data_name(data: DatasetInfo) -> str:
    named = NAMED.get(data.name)
    title = named.title if named and not named.embedded else data.name
    return title if whole(data) else f"a sample of {title}"


def protocol(spec: RunRecord) -> str:
    first, *later = sizes = spec.task_sizes
    if later and max(later) > min(later) + 1:
        return f"{sum(sizes)} classes in tasks of {', '.join(map(str, sizes))}"
    if later and abs(first - max(later)) > 1:
        return f"{first} classes, then {sum(later)} in {counted(len(later), 'task')}"
    return f"{sum(sizes)} classes in {counted(len(sizes), 'task')}"


def _epochs(specs: list[RunRecord]) -> str:
    if not (firsts := [fit.epochs for spec in specs if (fit := spec.first_fit)]):
        return FROZEN
    first = span(firsts, "epoch")
    if not (epochs := [fit.epochs for spec in specs if (fit := spec.later_fit)]):
        return f"{first} in the first task alone"
    later = span(epochs, "epoch")
    return f"{later} a task" if first == later else f"{later} a task, {first} in the first"


def _data(spec: RunRecord) -> str:
    data = spec.data
    sizes = f"{data.train_images:,} training and {data.test_images:,} test images"
    pixels = "" if data.name in NAMED else f" of {data.size} pixels"
    return f"{data_name(data)} ({sizes}{pixels})"


def _buffer(spec: RunRecord) -> str:
    if each := spec.settings.get("buffer_per_class"):
        return f"{each} exemplars a class"
    return f"{size} exemplars" if (size := spec.settings.get("buffer")) else NO_BUFFER


FACTS: dict[str, Callable[[RunRecord], str]] = {
    "data": _data,
    "protocol": protocol,
    "network": lambda spec: spec.settings["backbone"],
    "schedule": RunRecord.schedule,
    "buffer": _buffer,
}
MADE_BY = (*FACTS, "which_seeds", "class_orders", "runs", "profile")
