"""How often an experiment was repeated. Its runs differ in their seeds and class orders."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from cilrepro.errors import counted
from cilrepro.store.spec import RunSpec


@dataclass(frozen=True)
class Repeats:
    runs: int
    seeds: list[int]  # the distinct ones
    class_orders: list[str]  # a name for each distinct one

    @classmethod
    def of(cls, specs: Sequence[RunSpec]) -> Self:
        orders = {tuple(spec.class_order): order_name(spec) for spec in specs}
        return cls(len(specs), sorted({spec.seed for spec in specs}), list(orders.values()))

    def __str__(self) -> str:
        """As in "3 seeds" or "2 seeds × 2 class orders"."""
        seeds, orders = counted(len(self.seeds), "seed"), len(self.class_orders)
        if orders < 2:
            return seeds
        if self.runs == len(self.seeds) * orders:
            return f"{seeds} × {orders} class orders"
        return f"{self.runs} runs over {seeds} and {orders} class orders"

    @property
    def independent(self) -> int:
        """How many runs a standard error may count. Runs of one seed or order are alike."""
        fewest = min(len(self.seeds), len(self.class_orders))
        return fewest if fewest > 1 else self.runs

    def named(self) -> str:
        """The same, and which they are."""
        which = ", ".join(map(str, self.seeds))
        if len(self.class_orders) > 1:
            which = f"seeds {which}; orders {', '.join(self.class_orders)}"
        elif len(self.seeds) == 1:
            which = f"seed {which}"  # a bare 0 would read as a count
        return f"{self} ({which})"


def order_name(spec: RunSpec) -> str:
    """The number that shuffled the classes, or else where their order comes from."""
    order = spec.settings.get("class_order")
    return "original" if order is None else "listed" if isinstance(order, list) else str(order)


def summarise(repeats: Iterable[Repeats]) -> str:
    """For several experiments, as in "1 to 3 seeds"."""
    found = sorted(repeats, key=lambda each: each.runs)
    if any(len(each.class_orders) > 1 for each in found):
        return " or ".join(dict.fromkeys(map(str, found)))
    return span([len(each.seeds) for each in found], "seed")


def span(values: list[int], noun: str) -> str:
    low, high = min(values), max(values)
    return counted(high, noun) if low == high else f"{low} to {counted(high, noun)}"
