"""Shows a launch's progress: one bar on a terminal, and a few lines anywhere else."""

from collections.abc import Callable, Iterable
from math import ceil
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column

from cilrepro.errors import Failed, UserError
from cilrepro.launch.worker import Event
from cilrepro.pretrained.progress import BAR

_LINES = 10  # a log names the start and end of up to so many runs, and else each tenth of them
_FRAME = 0.2  # the least seconds between two drawings of the bar
_SILENCE = 120.0  # seconds after which a log gets a line in any case


def show_progress(
    events: Iterable[Event], runs: int, on_finish: Callable[[], object] | None = None
) -> None:
    """Consumes the events of `runs` runs. Raises at the end if any of them failed."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    logs = not console.is_terminal
    shares: dict[str, float] = {}  # of each run's work that is done
    unsaid: dict[str, str] = {}  # each unfinished run's newest line, the longest unlogged first
    failures, ended, said, drawn = [], 0, monotonic(), 0.0
    with _bar(console) as display:
        bar = display.add_task("", total=runs, count=f"0/{runs} runs")

        def draw_extraction(title: str, done: int, total: int) -> None:
            display.update(bar, description=f"{title}: {done:,}/{total:,} images", refresh=True)

        token = BAR.set(None if logs else draw_extraction)
        try:
            for event in events:
                line, is_new = f"{event.label}: {_state(event)}", event.label not in shares
                if event.mistake and runs == 1:
                    raise UserError(event.error)
                if event.ended:
                    ended += 1
                    line = f"[{ended}/{runs}] {event.label} {_state(event)}"
                    failures += [f"{event.label}: {event.error}"] if event.error else []
                    worth_a_line = ended % ceil(runs / _LINES) == 0 or ended == runs
                else:
                    worth_a_line = is_new and runs <= _LINES
                unsaid[event.label] = line
                is_due = event.error or event.notice or (logs and worth_a_line)
                if is_due or (logs and monotonic() - said > _SILENCE):
                    console.print(unsaid.pop(event.label if is_due else next(iter(unsaid))))
                    said = monotonic()
                if event.ended:
                    unsaid.pop(event.label, None)
                shares[event.label] = max(_share(event), shares.get(event.label, 0))
                if event.ended or monotonic() - drawn > _FRAME:
                    done, count, drawn = sum(shares.values()), f"{ended}/{runs} runs", monotonic()
                    display.update(bar, completed=done, description=line, count=count, refresh=True)
                if event.ended and on_finish:
                    on_finish()
        finally:
            BAR.reset(token)
    if failures:
        raise Failed("\n".join(failures))


def _bar(console: Console) -> Progress:
    """Events redraw it. A thread that redrew it would keep workers from forking."""
    rest = Column(ratio=1, no_wrap=True, overflow="ellipsis")
    return Progress(
        BarColumn(16),
        TextColumn("{task.fields[count]}"),
        TimeRemainingColumn(),
        TextColumn("left  {task.description}", markup=False, table_column=rest),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        auto_refresh=False,
        expand=True,
    )


def _state(event: Event) -> str:
    if event.ended:
        return "failed" if event.error else "finished"
    if (now := event.progress) is None:
        return event.notice or "waiting, since it or its first task is under way"
    step = f"step {now.step}/{now.steps}, " if now.steps else ""
    loss = f", loss {sum(now.losses.values()):.3f}" if now.losses else ""
    return f"{step}task {now.task}/{now.tasks}{loss}"


def _share(event: Event) -> float:
    if (now := event.progress) is None:
        return float(event.ended)
    return now.step / now.steps if now.steps else (now.task - 1) / now.tasks
