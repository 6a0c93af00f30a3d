"""Each task's lowest accuracy over all later steps, for less work than counting every image.

A step sets a new minimum only if fewer images are right than at the minimum so far. So a scan
can stop at that many right ones, and it finds them soonest among those that were surest last time.
"""

from collections.abc import Callable
from itertools import accumulate

import torch
from torch import Tensor

from cilrepro.evaluation.scoring import Scorer

_SPARE = 16  # images beyond the fewest that could settle a task; doubles with each further round


class Lowest:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer, totals = scorer, scorer.totals
        self._starts = [0, *accumulate(totals)]
        self.margins = torch.zeros(sum(totals))  # of each image, when it was last scored
        # A row of the curve for each task. Until its first scan, the count is out of reach.
        self.table = torch.tensor([[0, 0, t + 1, n + 1, n] for t, n in enumerate(totals)]).int()

    def scan(self, predict: Callable[[Tensor], Tensor], tasks: int, step: int) -> None:
        """Looks at all but the last of the first `tasks` tasks. Waits for the device."""
        lowest = self.table[:, 3].tolist()
        right = {task: 0 for task in range(tasks - 1) if lowest[task] > 0}
        queues, spare = {task: self._surest_first(task) for task in right}, _SPARE
        while queues:
            picked = {t: rows[: lowest[t] - right[t] + spare] for t, rows in queues.items()}
            rows = torch.cat(list(picked.values()))
            hits, self.margins[rows] = self._scorer.judge(predict, tasks, rows)
            for task, own in zip(picked, hits.split(list(map(len, picked.values()))), strict=True):
                right[task] += int(own.sum())
                queues[task] = queues[task][len(own) :]
                if right[task] >= lowest[task]:
                    del queues[task]
                elif not len(queues[task]):
                    self.table[task, :4] = torch.tensor([step, tasks, task + 1, right[task]])
                    del queues[task]
            spare *= 2

    def rows(self) -> Tensor:
        """For each task that was scanned, the first step at which it was lowest."""
        return self.table[self.table[:, 0] > 0]

    def _surest_first(self, task: int) -> Tensor:
        start, stop = self._starts[task : task + 2]
        return start + self.margins[start:stop].argsort(descending=True, stable=True)
