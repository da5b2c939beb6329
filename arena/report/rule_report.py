"""The page of `formica train --html`, and the SVG and LaTeX files beside it."""

import base64
import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena.report import rule_figures
from arena.report.rule_figures import render_figure
from arena.report.templates import has_title_end, make_environment, read_head
from learning.errors import InputError
from learning.files import write_text
from learning.outputs import claim_output
from learning.rules import formatting, latex
from learning.rules.evidence import EvidenceTable
from learning.rules.standalone import format_term

TITLE_END = " · Formica rules"
PAGE_SUFFIXES = (".html", ".htm")
FIGURE_NAMES = ("calibration.svg", "roc.svg", "convergence.svg")
LATEX_NAME = "rules.tex"
MEDIA_TYPES = {".svg": "image/svg+xml", ".tex": "application/x-tex"}


class Export(NamedTuple):
    """A file that is both written beside the page and embedded in it."""

    path: Path
    content: str
    caption: str = ""

    @property
    def url(self) -> str:
        """The content as a data URL."""
        encoded = base64.b64encode(self.content.encode()).decode()
        return f"data:{MEDIA_TYPES[self.path.suffix]};base64,{encoded}"


@contextlib.contextmanager
def claim_rule_report(path: Path, inputs: Sequence[Path]) -> Iterator[None]:
    """Claim the page `path` and its exports for `write_rule_report`: see `claim_output`."""
    if path.suffix.lower() not in PAGE_SUFFIXES:
        raise InputError(f"{path}: --html must end in .html")
    with contextlib.ExitStack() as stack:
        stack.enter_context(claim_output(path, "a page of rules", _is_page, inputs))
        for name in (*FIGURE_NAMES, LATEX_NAME):
            export_path, kind = _get_export_path(path, name), "an export of formica train"
            stack.enter_context(claim_output(export_path, kind, _is_export, inputs))
        yield


def write_rule_report(
    path: Path, table: EvidenceTable, metrics: dict[str, Any], provenance: dict[str, str]
) -> list[Path]:
    """Write the page and its exports, and return their paths. `provenance` is shown as a list."""
    calibration_path, roc_path, convergence_path = (_get_export_path(path, n) for n in FIGURE_NAMES)
    scores = metrics[table.source]
    calibration = render_figure(rule_figures.plot_calibration, table, scores)
    roc = render_figure(rule_figures.plot_roc, table, scores)
    figures = [
        Export(calibration_path, calibration, "Calibration in ten bins, with 95% intervals."),
        Export(roc_path, roc, "ROC curve, with a point for each probability."),
        *_render_convergence(convergence_path, table),
    ]
    latex_table = Export(_get_export_path(path, LATEX_NAME), latex.format_latex(table))
    environment = make_environment()
    environment.globals |= {"formatting": formatting, "format_term": format_term}
    page = environment.get_template("rules.html").render(
        table=table,
        metrics=metrics,
        provenance=provenance,
        figures=figures,
        latex_table=latex_table,
        has_qualities=_has_qualities(table),
        missing_convergence=_explain_missing_convergence(table, metrics),
        title_end=TITLE_END,
    )
    if not table.rules.trace:
        convergence_path.unlink(missing_ok=True)  # it would describe an earlier run
    for export in (*figures, latex_table):
        write_text(export.path, export.content)
    write_text(path, page)
    return [path, *(export.path for export in (*figures, latex_table))]


def _render_convergence(path: Path, table: EvidenceTable) -> Iterator[Export]:
    if not (trace := table.rules.trace):
        return
    if table.rules.about["preset"] == "paper":
        plot = rule_figures.plot_colony_quality
        caption = (
            "Colony convergence. A bar's width is the number of ants until its colony converged, "
            f"or reached the limit of {table.rules.about['settings']['ants']}."
        )
    else:
        plot = rule_figures.plot_list_cost
        caption = "Colony convergence: the cost that the ants minimise, on training rows."
    yield Export(path, render_figure(plot, trace), caption)


def _explain_missing_convergence(table: EvidenceTable, metrics: dict[str, Any]) -> str:
    if table.rules.trace:
        return ""
    if table.rules.about.get("preset") == "c45":
        return "C4.5 grows one tree, and has no colony."
    return "no ant ran." if "fit_seconds" in metrics else "a rule file does not record the search."


def _has_qualities(table: EvidenceTable) -> bool:
    """Return whether the rules' `odds` are the paper's Q, and not probabilities."""
    settings = table.rules.about.get("settings")
    return isinstance(settings, dict) and settings.get("estimate") == "quality"


def _get_export_path(page_path: Path, name: str) -> Path:
    return page_path.with_name(f"{page_path.stem}-{name}")


def _is_page(path: Path) -> bool:
    return has_title_end(path, TITLE_END)


def _is_export(path: Path) -> bool:
    head = read_head(path)
    is_figure = f"<dc:title>{rule_figures.CREATOR}</dc:title>".encode() in head
    return is_figure or head.startswith(latex.FIRST_LINE.encode())
