"""Exact min-ACC without scoring every test image after every step.

A step sets a new minimum only if fewer images are right than at the minimum so far. So a scan
can stop at that many right ones, and it finds them soonest among those that were surest last time.
Just after a boundary, where a stability gap would open, it counts all of the previous task.
"""

from collections.abc import Callable
from itertools import accumulate

import torch
from torch import Tensor

from cilrepro.evaluation.evaluator import Evaluator

GAP_STEPS = 200  # after each boundary. `metrics` looks for a gap in as many.
# A task's first batch has spare images, beyond the fewest that could settle it. Too few cost a
# second wait for the device, so their number then jumps, and otherwise shrinks slowly.
_FEWEST_SPARE, _JUMP, _SHRINK = 16.0, 2.0, 0.98


class MinAccScan:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, totals = evaluator, evaluator.totals
        self._starts = [0, *accumulate(totals)]
        self._spare = [_FEWEST_SPARE] * len(totals)
        self._margins = torch.zeros(sum(totals))  # of each image, when it was last scored
        # A row of the curve for each task. Until its first scan, the count is out of reach.
        self._table = torch.tensor([[0, 0, t + 1, n + 1, n] for t, n in enumerate(totals)]).int()
        self.boundaries = torch.zeros((0, 5), dtype=torch.int32)  # rows of the curve too

    def scan(
        self, predict: Callable[[Tensor], Tensor], tasks: int, step: int, after_boundary: bool
    ) -> None:
        """Looks at all but the last of the first `tasks` tasks. Waits once, and rarely twice."""
        lowest, whole = self._table[:, 3].tolist(), tasks - 2 if after_boundary else None
        first, rest = {}, {}
        for task in range(tasks - 1):
            if lowest[task] > 0 or task == whole:
                rows = self._surest_first(task)
                cut = len(rows) if task == whole else lowest[task] + int(self._spare[task])
                first[task], rest[task] = rows[:cut], rows[cut:]
        right = self._count(predict, tasks, first)
        unsettled = {t: rest[t] for t in rest if right[t] < lowest[t] and len(rest[t])}
        for task, more in self._count(predict, tasks, unsettled).items():
            right[task] += more
        for task, count in right.items():
            factor = _JUMP if task in unsettled else _SHRINK
            self._spare[task] = max(_FEWEST_SPARE, factor * self._spare[task])
            row = torch.tensor([step, tasks, task + 1, count, self._evaluator.totals[task]]).int()
            if count < lowest[task]:
                self._table[task] = row
            if task == whole:
                self.boundaries = torch.cat([self.boundaries, row[None]])

    def rows(self) -> Tensor:
        """For each task that was scanned, the first step at which it was lowest."""
        return self._table[self._table[:, 0] > 0]

    def state_dict(self) -> dict[str, Tensor]:
        return {
            "table": self._table,
            "margins": self._margins,
            "spare": torch.tensor(self._spare, dtype=torch.float64),
            "boundaries": self.boundaries,
        }

    def load_state_dict(self, state: dict[str, Tensor]) -> None:
        self._table, self._margins = state["table"], state["margins"]
        self._spare, self.boundaries = state["spare"].tolist(), state["boundaries"]

    def _count(
        self, predict: Callable[[Tensor], Tensor], tasks: int, picked: dict[int, Tensor]
    ) -> dict[int, int]:
        """How many of each task's picked images are right."""
        if not picked:
            return {}
        rows = torch.cat(list(picked.values()))
        hits, self._margins[rows] = self._evaluator.judge(predict, tasks, rows)
        parts = hits.split(list(map(len, picked.values())))
        return {task: int(part.sum()) for task, part in zip(picked, parts, strict=True)}

    def _surest_first(self, task: int) -> Tensor:
        start, stop = self._starts[task : task + 2]
        return start + self._margins[start:stop].argsort(descending=True, stable=True)
