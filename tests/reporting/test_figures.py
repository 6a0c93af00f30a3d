"""The figures draw the runs' values, in legible type."""

from contextlib import chdir
from dataclasses import replace

import pandas as pd
import pytest
import torch
from matplotlib import rc_context
from matplotlib.text import Text
from support import dumps
from torch.utils.flop_counter import FlopCounterMode

from cilrepro.config.project import Project
from cilrepro.models.backbones import BACKBONES
from cilrepro.reporting.render.drawing import THEME, FigureData
from cilrepro.reporting.render.figures import OWN_PLOTS, PLOTS
from cilrepro.reporting.render.figures.capacity import MULTIPLY_ADDS

SCALES = ("-short", "-fifth", "-table4", "-half", "-whole")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    with chdir(dumps.declarations(tmp_path_factory.mktemp("figures"))):
        project = Project.open("laptop")
        finals = {"mitm": 35, "lwf-ss": 27, "mitm-norm-old": 32, "lwf-ss-norm-old": 31}
        for name, final in finals.items():
            dumps.dump(project, f"{name}-whole", 0, final, backbone="resnet10-small")
        for name, final in (("mitm-table4", 29), ("lwf-ss-norm-old-fifth", 28)):
            dumps.dump(project, name, 0, final, backbone="resnet10-small", epochs=1)
        for name, final in (("mitm-larger-fifth", 44), ("lwf-ss-larger-fifth", 40)):
            dumps.dump(project, name, 0, final, backbone="resnet10-medium", epochs=1)
        shown = [name for name in project.experiments if name.endswith(SCALES)]
        return dumps.contents_of(replace(project, only_in_profile=shown))


def data_of(report, names, **tables):
    shown = {name: report.provenance.project.experiments[name] for name in names}
    return FigureData(replace(report.provenance.results, **tables), shown, report.cells)


@pytest.fixture
def draw(report):
    def points(figure):
        drawn = PLOTS[figure].draw(data_of(report, report.layout.figures[figure]))
        return [line.get_xydata().round(2).tolist() for line in drawn.axes[0].lines]

    return points


def test_the_lead_is_over_the_stronger_lwf_ss_on_the_same_network_and_schedule(draw):
    longest, shorter, published, _zero = draw("capacity")
    assert shorter == [[4.04, 1], [15.9, 4]] and longest == [[4.04, 35 - 31]]
    assert published == [[555, 10.07]]


def test_the_readings_show_the_last_row_beside_the_published_faa(draw):
    *ours, published = draw("readings")
    assert ours == [[[1, final], [2, final]] for final in (35, 27, 32, 31)]
    assert published[0][1] == 49.57


def test_the_scale_has_a_line_for_each_reading_and_each_published_point_once(draw):
    by_task, as_mean = [[[1, 29], [100, 35]], [[100, 27]]], [[[100, 32]], [[1, 28], [100, 31]]]
    assert draw("scale") == [*by_task, *as_mean, [[100, 49.57]], [[100, 39.5]]]


@pytest.mark.parametrize("backbone", BACKBONES)
def test_the_stated_size_of_a_network_is_the_counted_one(backbone):
    with torch.device("meta"), FlopCounterMode(display=False) as counter:
        BACKBONES[backbone]().eval()(torch.zeros(1, 3, 32, 32))
    counted = counter.get_total_flops() / 2
    assert MULTIPLY_ADDS[backbone] == pytest.approx(counted / 1e6, rel=0.005)


def test_the_gap_is_drawn_as_the_change_since_the_boundary_on_an_axis_that_fits_it(report):
    """Two runs of one seed start at 60 and 70, dip by 2 and 4 at step 5, and end 1 point down."""
    rows = [
        ("mitm-whole", 0, run, 1, step, start - {5: dip, 900: 1}.get(step, 0))
        for run, start, dip in (("a", 60, 2), ("b", 70, 4))
        for step in (*range(201), 400, 900)
    ]
    curves = pd.DataFrame(rows, columns=["experiment", "seed", "run", "task", "step", "accuracy"])
    (panel,) = PLOTS["stability-gap"].draw(data_of(report, ["mitm-whole"], boundaries=curves)).axes
    _zero, mean, end = panel.lines
    assert mean.get_xydata().tolist() == [[step, -3 if step == 5 else 0] for step in range(201)]
    assert end.get_ydata().tolist() == [-1]
    low, high = panel.get_ylim()
    assert -5 < low < -4 and high < 1


@pytest.mark.parametrize(
    "plot", [*PLOTS.values(), OWN_PLOTS["accuracy"]], ids=lambda p: p.title[:20]
)
def test_all_type_has_seven_points_or_more_and_lies_inside_the_figure(report, plot):
    with rc_context(THEME):
        figure = plot.draw(data_of(report, report.layout.figures["readings"]))
        figure.draw_without_rendering()
        extent = figure.get_tightbbox()
    assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 7
    assert figure.bbox_inches.padded(0.01).count_contains(extent.corners()) == 4
