"""The figures of a rule list, as SVG of the width of a paper's column."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
lazy import matplotlib.style
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from learning.rules.evidence import EvidenceTable, compute_wilson_interval
from learning.rules.formatting import escape_unprintable, format_auc
from learning.rules.scoring import CalibrationBin

CREATOR = "formica train"  # in the metadata, where it identifies a file that may be replaced
FIGURE_INCHES = (3.5, 3.3)
LINEAR_ANT_COUNT = 100  # the axis is logarithmic above it, as the first ants gain the most
MAX_NAME_LENGTH = 24  # of a class in an axis label
STYLE = {
    "axes.prop_cycle": "cycler(color=['#0072b2', '#d55e00'])",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, which an editor can change
    "svg.hashsalt": CREATOR,  # the same figure gives the same bytes
    "text.parse_math": False,  # a class name may contain dollar signs
}


def render_figure(plot: Callable[..., None], *arguments: Any) -> str:
    """Return as SVG what `plot(axes, *arguments)` draws, whatever the user's matplotlibrc."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer supplies the font
        figure, text = Figure(FIGURE_INCHES, layout="constrained"), io.StringIO()
        plot(figure.add_subplot(), *arguments)
        figure.savefig(text, format="svg", metadata={"Creator": CREATOR, "Date": None})
    return text.getvalue()


def plot_calibration(axes: Axes, table: EvidenceTable, scores: dict[str, Any]) -> None:
    """Plot the observed rate of each calibration bin in `scores`, with its 95% interval."""
    bins = [CalibrationBin(**item) for item in scores["calibration"]]
    observed = np.array([item.observed for item in bins])
    intervals = [compute_wilson_interval(item.observed * item.rows, item.rows) for item in bins]
    errors = abs(np.transpose(intervals) - observed)
    label = f"{table.source.label.capitalize()}, error {scores['calibration_error']:.3f}"
    predicted = [item.promised for item in bins]
    axes.errorbar(predicted, observed, errors, fmt="o-", markersize=4, linewidth=1, label=label)
    target = escape_unprintable(table.target)[:MAX_NAME_LENGTH]
    _draw_unit_square(axes, f"Predicted probability of {target}", f"Observed rate of {target}")


def plot_roc(axes: Axes, table: EvidenceTable, scores: dict[str, Any]) -> None:
    """Plot the ROC curve, with a vertex for each distinct probability."""
    if scores["auc"] is not None:
        label = f"{table.source.label.capitalize()}, AUC {format_auc(scores['auc'])}"
        axes.plot(*compute_roc_curve(table), "o-", markersize=2, linewidth=1, label=label)
    else:
        axes.plot([], [], " ", label="Undefined: no row, or every row, has the class")
    _draw_unit_square(axes, "False positive rate", "True positive rate")


def compute_roc_curve(table: EvidenceTable) -> tuple[np.ndarray, np.ndarray]:
    """Return the false and true positive rates, from 0 to 1, as the threshold falls."""
    _, ranks = np.unique([-entry.probability for entry in table.entries], return_inverse=True)
    positives = np.array([entry.class_counts.get(table.target, 0) for entry in table.entries])
    negatives = np.array([entry.row_count for entry in table.entries]) - positives
    false_counts, true_counts = (
        np.cumulative_sum(np.bincount(ranks, counts), include_initial=True)
        for counts in (negatives, positives)
    )
    return false_counts / false_counts[-1], true_counts / true_counts[-1]


def plot_list_cost(axes: Axes, trace: Sequence[tuple[int, float]]) -> None:
    """Plot the default Ant-Miner's `trace`: the cost of its list by the number of ants."""
    axes.plot(*zip(*trace, strict=True), drawstyle="steps-post", linewidth=1, marker=".", ms=2)
    axes.set(xlabel="Ants", ylabel="Cost of the list (nats per row)")
    axes.set_xscale("symlog", linthresh=LINEAR_ANT_COUNT, linscale=0.3)
    axes.xaxis.set_major_formatter("{x:.0f}")
    axes.set_xlim(left=0)


def plot_colony_quality(axes: Axes, trace: Sequence[tuple[int, float]]) -> None:
    """Plot the paper's Ant-Miner's `trace`: a bar for each colony, as wide as its ants."""
    ant_totals, qualities = zip(*trace, strict=True)
    widths = np.diff(ant_totals, prepend=0)
    axes.bar(ant_totals, qualities, -widths, align="edge", edgecolor="white", linewidth=0.5)
    axes.set(xlabel="Ants, colony after colony", ylabel="Quality Q of the colony's best rule")
    axes.locator_params("x", nbins=5)


def _draw_unit_square(axes: Axes, x_label: str, y_label: str) -> None:
    axes.plot([0, 1], [0, 1], "--", color="0.6", linewidth=0.8, zorder=1)
    axes.set(xlabel=x_label, ylabel=y_label, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
