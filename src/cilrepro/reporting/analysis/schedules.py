"""The experiments that are one method on one benchmark, at different scales or readings."""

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
