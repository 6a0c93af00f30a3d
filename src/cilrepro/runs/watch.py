"""Writes a run's losses and accuracies for TensorBoard while it goes on."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from cilrepro.training.runner import Progress, Runner


def watched(runner: Runner, folder: Path) -> Iterator[Progress]:
    """Runs it. A write follows each of the runner's own looks at the loss, and adds no wait."""
    written, last = len(runner.curve.rows()), None
    # After a kill, TensorBoard is told to forget the steps that are now done again.
    with SummaryWriter(str(folder), purge_step=runner.at.step + 1) as writer:
        for now in runner.run():
            new_losses = last is None or now.losses is not last.losses
            if new_losses or (last and now.task != last.task):
                written = _accuracies(writer, runner, written)
                for name, value in now.losses.items() if new_losses else ():
                    writer.add_scalar(f"loss/{name}", value, now.step)
                writer.flush()
            last = now
            yield now
        _accuracies(writer, runner, written)


def _accuracies(writer: SummaryWriter, runner: Runner, written: int) -> int:
    """Writes the curve's rows after the first `written`, and returns the number of all."""
    rows = runner.curve.rows()
    for step, group in groupby(rows[written:].tolist(), key=lambda row: row[0]):
        *_, tasks, correct, total = zip(*group, strict=True)
        writer.add_scalar("accuracy/seen", 100 * sum(correct) / sum(total), step)
        for task, right, count in zip(tasks, correct, total, strict=True):
            writer.add_scalar(f"accuracy/task {task}", 100 * right / count, step)
    return len(rows)
