"""The experiments that are one method on one benchmark, at different scales or readings."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from cilrepro.files import digest
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.store.record import RunRecord


@dataclass(frozen=True)
class Schedules:
    provenance: Provenance

    def of(self, name: str) -> list[str]:
        """An experiment and its others, shortest schedule first. Equal runs are listed once."""
        results = self.provenance.results
        if name not in self._families:
            return []
        family = [n for n, each in self._families.items() if each == self._families[name]]
        distinct = {results.keys(n): n for n in [*reversed(family), name]}
        return sorted(distinct.values(), key=lambda n: (results.specs(n)[0].settings["epochs"], n))

    def others(self, name: str) -> list[str]:
        return [other for other in self.of(name) if other != name]

    def longest(self, name: str) -> str:
        """The experiment with the most epochs, among those that read the paper as this one does."""
        results, readings = self.provenance.results, self.provenance.readings.with_settings()

        def read(each: str) -> list[str]:
            return [reading.used_by(results.specs(each)[0]) for reading in readings]

        alike = [each for each in self.of(name) if read(each) == read(name)]
        return max([name, *alike], key=self.epochs) if alike else name

    def epochs(self, name: str) -> int:
        return self.provenance.results.specs(name)[0].settings["epochs"]

    def to_quote(self, name: str, main: Collection[str]) -> str:
        """The experiment whose values a reader should quote in place of this one's, or else "".

        `main` are those that stand for a paper.
        """
        results = self.provenance.results
        if self.provenance.project.profile.stand_in or not results.specs(name):
            return ""
        family = {results.keys(each) for each in self.of(name)}
        best = next((each for each in main if results.keys(each) in family), self.longest(name))
        longer = self.epochs(best) >= self.epochs(name)
        return best if longer and results.keys(best) != results.keys(name) else ""

    def vary(self, name: str) -> bool:
        """Whether its others differ in their schedule, and not just in network or reading."""
        return len({self.provenance.fact(each, RunRecord.schedule) for each in self.of(name)}) > 1

    def label(self, name: str) -> str:
        """Its schedule, and whatever else tells it from the others."""
        provenance = self.provenance

        def facts(each: str) -> list[str]:
            spec = provenance.results.specs(each)[0]
            used = [(r.where, r.used_by(spec)) for r in provenance.readings.with_settings()]
            return [spec.settings["backbone"], *(words and f"{at} {words}" for at, words in used)]

        others = list(map(facts, self.others(name)))
        differing = [own for at, own in enumerate(facts(name)) if any(o[at] != own for o in others)]
        return ", ".join([provenance.results.specs(name)[0].schedule(), *filter(None, differing)])

    @cached_property
    def _families(self) -> dict[str, str]:
        """Budgets and readings aside, the same declarations or the very same runs make a family."""
        provenance = self.provenance
        chosen = {reading.setting for reading in provenance.readings.with_settings()}
        families, by_runs = {}, dict[tuple[str, frozenset[str]], str]()
        for name in provenance.ran(provenance.project.experiments):
            declared = provenance.project.experiments[name]
            settings = sorted((k, str(v)) for k, v in declared.settings.items() if k not in chosen)
            family = digest([declared.method, declared.benchmark, settings])
            runs = declared.benchmark, provenance.results.keys(name)
            families[name] = by_runs.setdefault(runs, family)
        return families
