"""What all figures share: their input data, size, line styles, legend and saving."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import font_manager, rc_context, style
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from cilrepro.config.experiment import Experiment
from cilrepro.evaluation.results import Results
from cilrepro.reporting.escaping import drawable

WIDTH = 3.15  # inches: it fits a column of LaTeX's two-column article, and about a phone's screen
SMALLEST_TYPE = 7  # points
DPI = 300
# Okabe and Ito's palette, which colour-blind readers can tell apart. Shapes differ too.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^Dv<>PX"
HOLLOW = {"ls": "", "ms": 7, "mfc": "none", "mew": 1.2}  # the marker of a published value
BIAS_LABEL = "FAσ (points)"
_FONT = "DejaVu Sans"  # it ships with matplotlib
_LINE = 44  # the characters of a label that fit across a figure
THEME: Any = {
    **style.library["seaborn-v0_8-whitegrid"],
    **dict.fromkeys(("font.size", "axes.labelsize", "axes.titlesize", "figure.labelsize"), 8),
    **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), SMALLEST_TYPE + 0.5),
    **{"axes.linewidth": 0.8, "axes.titlepad": 3},
    **{"lines.linewidth": 1.3, "lines.markersize": 3.5, "grid.linewidth": 0.4},
    **{"font.family": _FONT, "pdf.fonttype": 42},  # publishers refuse the default, Type 3
}


@dataclass(frozen=True)
class FigureData:
    results: Results
    shown: dict[str, Experiment]  # the experiments to draw, in order, under their labels
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)  # for the published values

    @property
    def ran(self) -> dict[str, Experiment]:
        return {name: each for name, each in self.shown.items() if self.results.specs(name)}

    def published(self, method: str) -> pd.Series:
        """By metric, the published values that the tables show beside a method's experiments."""
        names = [name for name, each in self.shown.items() if each.method == method]
        return select(self.cells, names).groupby("metric")["published"].first().dropna()

    def label(self, name: str) -> str:
        text = drawable(self.shown[name].title, _glyphs(), _LINE)
        return f" {text}" if text.startswith("_") else text  # matplotlib hides labels like "_x"


def column_figure(height: float) -> Figure:
    """`height` is in inches, without the legend."""
    return Figure(figsize=(WIDTH, height), layout="constrained")


def palette(keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A colour and a marker for each distinct key, as keywords of `plot`."""
    styles = zip(dict.fromkeys(keys), cycle(_COLOURS), cycle(_MARKERS))
    return {key: {"color": colour, "marker": marker} for key, colour, marker in styles}


def legend(figure: Figure, handles: dict[str, Line2D]) -> None:
    """Puts it above the panels, in as many columns as fit, and makes room for it."""
    place: Any = {"loc": "outside upper center", "frameon": False, "borderaxespad": 0}
    spacing: Any = {"columnspacing": 1, "labelspacing": 0.3, "handletextpad": 0.5}
    for columns in (3, 2, 1):
        drawn = figure.legend(handles.values(), handles.keys(), ncols=columns, **place, **spacing)
        box = drawn.get_window_extent()
        width, height = box.width / figure.dpi, box.height / figure.dpi
        if width <= 0.95 * WIDTH or columns == 1:  # type is a little wider once saved
            break
        drawn.remove()
    figure.set_figheight(figure.get_figheight() + height)


def select(table: pd.DataFrame, experiments: Iterable[str]) -> pd.DataFrame:
    return table[table["experiment"].isin(list(experiments))]


def run_columns(table: pd.DataFrame) -> list[str]:
    """The columns that name a run. Its seed does not, where class orders share it."""
    return [name for name in ("experiment", "seed", "class_order", "run") if name in table]


def final_values(*metrics: str) -> Callable[[FigureData], pd.DataFrame]:
    """The numbers of a figure that draws these metrics."""
    return lambda data: select(runs := data.results.runs, data.ran)[[*run_columns(runs), *metrics]]


@dataclass(frozen=True)
class Plot:
    """A kind of figure. `draw` returns None if the runs hold nothing for it to show."""

    title: str
    caption: str
    draw: Callable[[FigureData], Figure | None]
    numbers: Callable[[FigureData], pd.DataFrame]  # what it draws of each run, for its CSV file
    remarks: Callable[[FigureData], list[str]] = lambda data: []  # they go on with the caption
    longest: bool = False  # whether each experiment gives way to its longest run

    def write(self, data: FigureData, png: Path, pdf: bool = True) -> bool:
        """Writes the PNG and a PDF beside it, unless none of the experiments has run."""
        with rc_context(THEME):
            figure = self.draw(data) if data.ran else None
            if figure is None:
                return False
            figure.savefig(png, dpi=DPI)
            if pdf:
                figure.set_layout_engine("none")  # reuses the PNG's layout, which is slow
                figure.savefig(png.with_suffix(".pdf"), metadata={"CreationDate": None})
        return True


@cache
def _glyphs() -> set[int]:
    return set(font_manager.get_font(font_manager.findfont(_FONT)).get_charmap())
