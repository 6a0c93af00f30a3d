"""The one builder of tables of results. It refuses runs that do not belong together."""

from collections.abc import Iterable
from math import isnan
from typing import NamedTuple

from cilrepro.errors import UserError
from cilrepro.evaluation.results import Results
from cilrepro.store.spec import INCIDENTAL, RunSpec

_REMEDY = "Train them again with `dvc repro`, or delete the outdated dumps."


class MixedRuns(UserError):
    """Runs that would mislead if they were averaged, or shown side by side."""


class Value(NamedTuple):
    """A metric over an experiment's runs. It is NaN if there are none, or if it is undefined."""

    mean: float
    std: float
    bound: str  # as `Results.bound` gives it

    @property
    def defined(self) -> bool:
        return not isnan(self.mean)


def build_table(
    results: Results, experiments: Iterable[str], metrics: Iterable[str]
) -> dict[str, dict[str, Value]]:
    """The values by experiment and metric, for experiments that stand side by side."""
    names, columns = list(dict.fromkeys(experiments)), list(dict.fromkeys(metrics))
    if sum(len(results.of(name)) for name in names) > 1:
        for name in names:
            _require_repeats(results, name)
        _require_same_images(results, names)
    return {name: {metric: _value(results, name, metric) for metric in columns} for name in names}


def _value(results: Results, name: str, metric: str) -> Value:
    values = results.of(name)[metric]
    return Value(values.mean(), values.std(), results.bound(name, metric))


def _require_repeats(results: Results, name: str) -> None:
    """An experiment's runs may differ in their seeds, and in class orders that it repeats over."""
    runs, specs = results.of(name)["run"].tolist(), results.specs(name)
    free = INCIDENTAL | ({"class_order"} if all("-order-" in run for run in runs) else set())
    named: dict[object, str] = {}
    for run, spec in zip(runs, specs, strict=True):
        if (twin := named.setdefault((spec.seed, *spec.class_order), run)) != run:
            raise MixedRuns(f"{twin} and {run} of {name} are both seed {spec.seed}. Delete one.")
    for run, spec in zip(runs[1:], specs[1:], strict=True):
        first, other = _identity(specs[0]), _identity(spec)
        for key in first:
            if key not in free and other.get(key, first[key]) != first[key]:
                raise MixedRuns(
                    f"The runs of {name} cannot be averaged: {key} is {first[key]} in {runs[0]} "
                    f"and {other[key]} in {run}.\n{_REMEDY}"
                )


def _identity(spec: RunSpec) -> dict[str, object]:
    weights = spec.backbone.weights if spec.backbone else None
    hashes = {"the images' fingerprint": spec.images_key, "the backbone's checksum": weights}
    return spec.settings | hashes


def _require_same_images(results: Results, names: list[str]) -> None:
    """A table's notes tell sets apart by their names and sizes, so those must identify them."""
    seen: dict[object, tuple[str, str]] = {}
    for name in names:
        for spec in results.specs(name)[:1]:
            for role, data in (("data", spec.data), ("auxiliary", spec.auxiliary)):
                if data is None:
                    continue
                looks = (
                    role,
                    data.name,
                    data.train_images,
                    data.test_images,
                    data.size,
                    data.scaling,
                )
                other, fingerprint = seen.setdefault(looks, (name, data.fingerprint))
                if fingerprint != data.fingerprint:
                    raise MixedRuns(
                        f"{other} and {name} cannot be compared: they ran on different images "
                        f"that are both called {data.name}.\n{_REMEDY}"
                    )
