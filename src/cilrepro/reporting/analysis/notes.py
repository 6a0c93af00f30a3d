"""The footnotes of a table or figure: data, protocol, network, schedule, seeds and caveats."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from cilrepro.datasets.named import NAMED
from cilrepro.errors import counted
from cilrepro.reporting.analysis.cells import changed_values
from cilrepro.reporting.analysis.layout import labels
from cilrepro.reporting.analysis.provenance import FACTS, NO_BUFFER, Provenance, data_name
from cilrepro.reporting.analysis.tolerances import PAPER
from cilrepro.reporting.analysis.verdicts import Verdict

_SCALE = ("backbone", "epochs", "lr")  # every smaller profile changes these, and the facts say so


def headnote(provenance: Provenance, cells: pd.DataFrame) -> str:
    """How far `cells` can be compared with the published values."""
    profile, full = provenance.project.profile, at_published_scale(cells)["experiment"]
    if profile.name == PAPER:
        return "Profile paper: the papers' own data, networks and schedules, except where noted."
    ran = set(cells.loc[cells["mean"].notna(), "experiment"])
    if not ran:
        return f"Profile {profile.name}: we have no value for these rows yet."
    if all(map(provenance.not_scaled_down, ran - set(full))):
        scale = "At the published scale" if len(full) else "Not scaled down"
        return f"{scale}: the whole data, and no departure from the recipe."
    if networks := _other_networks(provenance, ran):
        return (
            f"Profile {profile.name}: the whole data and the full schedule, but on {networks}. "
            "The published values may come from another network."
        )
    text = f"Profile {profile.name}: a scaled-down run, not a reproduction."
    if profile.stand_in:
        text += (
            f" The {profile.stand_in} set stands in for the papers' data, so rows for different "
            "data sets can be the very same runs."
        )
    text += " The published values are shown for orientation only"
    if len(full):
        text += f", except for {counted(len(full), 'value')} of other papers, run in full"
    return f"{text}."


def _other_networks(provenance: Provenance, names: set[str]) -> str:
    """The networks of experiments that depart from their recipes in nothing else but readings."""
    specs = [spec for name in names for spec in provenance.results.specs(name)]
    chosen = {reading.setting for reading in provenance.readings.with_settings()}
    departures = {key for spec in specs for key in spec.departures} - chosen
    if departures != {"backbone"} or provenance.other_data(names) or provenance.samples(names):
        return ""
    return " and ".join(sorted({spec.settings["backbone"] for spec in specs}))


def at_published_scale(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells that were held to a tolerance that published.csv states."""
    judged = cells["verdict"].isin([Verdict.WITHIN, Verdict.OUTSIDE])
    return cells[judged & cells["stated_tolerance"].notna()]


@dataclass(frozen=True)
class Notes:
    provenance: Provenance

    def on(self, experiments: Iterable[str], source: str = "the paper") -> list[str]:
        """The notes on `experiments`. A note that applies to only some of them names those."""
        shown = [name for name in dict.fromkeys(experiments) if name]
        run = self.provenance.ran(shown)
        lines = self.facts(run) + [f"{text}." for text in self.readings(run).values()]
        remarks = _group_by(run, lambda name: self._remarks(name, source)).items()
        lines += [f"{remark}{self._scope(names, run)}." for remark, names in remarks]
        return lines + self.needs(shown)

    def facts(self, experiments: Iterable[str]) -> list[str]:
        """The data, protocol, network, schedule and seeds of those that ran."""
        run = self.provenance.ran(experiments)
        facts = {
            label.capitalize(): {name: self.provenance.fact(name, fact) for name in run}
            for label, fact in FACTS.items()
        }
        facts["Runs"] = {name: self.provenance.repeats(name).named() for name in run}
        told = {label: each for label, each in facts.items() if set(each.values()) - {NO_BUFFER}}
        return [self._fact(label, values) for label, values in told.items()]

    def readings(self, experiments: Iterable[str]) -> dict[str, str]:
        """By the setting that chooses it, each reading of a paper that these runs depend on."""
        provenance, found = self.provenance, {}
        run = provenance.ran(experiments)
        for reading in provenance.readings.with_settings():
            used = {name: provenance.fact(name, reading.used_by) for name in run}
            concerned = [name for name in run if used[name]]
            values = {used[n]: [m for m in concerned if used[m] == used[n]] for n in concerned}
            parts = [value + self._scope(names, concerned) for value, names in values.items()]
            if parts:
                found[reading.setting] = f"Our reading of {reading.where}: {'; '.join(parts)}"
        return found

    def needs(self, experiments: Iterable[str]) -> list[str]:
        """One note per missing data set that kept experiments from running."""
        shown = list(experiments)
        missing = [name for name in shown if not self.provenance.results.specs(name)]
        return [
            f"Not run without {NAMED[data].title}{self._scope(names, shown)}. {NAMED[data].needs}"
            for data, names in _group_by(missing, self.provenance.absent).items()
        ]

    def _fact(self, label: str, by_experiment: dict[str, str]) -> str:
        """Lists each value with its experiments. The most common comes last, as 'otherwise'."""
        run = list(by_experiment)
        values = _group_by(run, lambda name: [by_experiment[name]])
        usual = max(values, key=lambda value: len(values[value]))
        parts = [value + self._scope(values[value], run) for value in values if value != usual]
        parts.append(f"otherwise {usual}" if parts else usual)
        return f"{label}: {'; '.join(parts)}."

    def _remarks(self, name: str, source: str) -> Iterable[str]:
        provenance = self.provenance
        for spec in provenance.results.specs(name):
            if spec.auxiliary:
                size = f"{spec.auxiliary.train_images:,} images"
                yield f"Auxiliary data: {data_name(spec.auxiliary)}, {size}"
            first = self._first_experiment[spec.key]
            if provenance.declared(first) != provenance.declared(name):
                benchmark = provenance.project.experiments[first].benchmark
                yield f"The very same runs as those of {benchmark} are shown"
        for key, value in changed_values(provenance, name).items():
            if key not in _SCALE or provenance.project.profile.name == PAPER:
                yield f"Unlike {source}, {key} = {value}"
        for reason in provenance.stale(name):
            yield f"Stale, since {reason}"

    def _scope(self, names: list[str], shown: list[str]) -> str:
        """The phrase ' for X, Y' for a subset of `shown`, grouped by benchmark or title."""
        declared, left, found = self.provenance.project.experiments, list(names), []
        if len(names) == len(shown):
            return ""
        if len(names) > 4 * (len(shown) - len(names)):
            others = [name for name in shown if name not in names]
            return self._scope(others, shown).replace(" for ", " for all but ", 1)
        for key in ("benchmark", "title"):
            groups = defaultdict(set)
            for name in shown:
                groups[getattr(declared[name], key)].add(name)
            for label, members in groups.items():
                if members <= set(names) and members & set(left):
                    found.append(label)
                    left = [name for name in left if name not in members]
        titles = labels(self.provenance.project, shown)
        for name in left:
            title, benchmark = declared[name].title, declared[name].benchmark
            found.append(f"{title} on {benchmark}" if titles[name] == title else name)
        return " for " + (" and " if "," in "".join(found) else ", ").join(found)

    @cached_property
    def _first_experiment(self) -> dict[str, str]:
        """Maps a run's key to the first experiment that uses that run."""
        names = reversed(self.provenance.project.experiments)
        return {spec.key: name for name in names for spec in self.provenance.results.specs(name)}


def _group_by(names: list[str], values: Callable[[str], Iterable[str]]) -> dict[str, list[str]]:
    """Maps each value to the experiments that have it."""
    found = defaultdict(list)
    for name in names:
        for value in dict.fromkeys(values(name)):
            found[value].append(name)
    return found
