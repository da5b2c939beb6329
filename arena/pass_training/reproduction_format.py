"""The tables of `formica reproduce passes`, with the paper's results beside ours."""

from collections.abc import Iterator
from typing import Any

TITLES = {
    "random": "Random receiver",
    "c45": "C4.5",
    "paper": "Ant-Miner, as in the paper",
    "default": "Ant-Miner, our default",
    "forced": "Ant-Miner, forced to pass",
}
# Pass count and percent Success / Failure / Miss, by a bin's lower edge. None is the total.
PUBLISHED: dict[tuple[str, str], dict[float | None, str]] = {
    ("table1", "c45"): {
        None: "4720  66.4",
        0.8: "1050  79 / 15 / 5",
        0.7: "3485  63 / 29 / 8",
        0.6: " 185  58 / 31 / 10",
    },
    ("table1", "paper"): {
        None: "4622  72.3",
        0.8: "1318  82 / 12 / 6",
        0.7: "2913  69 / 23 / 8",
        0.6: " 391  64 / 33 / 3",
    },
    ("table2", "paper"): {
        None: "2500  70.1",
        0.85: " 507  82.4",
        0.75: "1099  71.7",
        0.65: " 894  61.1",
    },
}
ROW = "{:<38} {:>6} {:>9} {:>8} {:>19} {:>7} {:>5}   {}"
HEADER = ROW.format(
    "", "Passes", "Successes", "Estimate", "Success % (95%)", "Failure", "Miss", "In the paper"
)


def format_tables(results: dict[str, Any]) -> Iterator[str]:
    """Yield the lines of Table 1, and of Table 2 if matches were played."""
    yield "Table 1: forced passes on the {server} server, {attributes} attributes".format(**results)
    yield from _format_table("table1", results)
    if results["table2"]:
        yield "\nTable 2: passes to feet in {matches} matches for each row".format(**results)
        yield from _format_table("table2", results)


def _format_table(table: str, results: dict[str, Any]) -> Iterator[str]:
    yield HEADER
    for name, metrics in results[table].items():
        published = PUBLISHED.get((table, name), {})
        size = f" ({metrics['rules']} rules)" if "rules" in metrics else ""
        yield _format_row(TITLES[name] + size, metrics, published.get(None, ""))
        bins = {entry["low"]: entry for entry in metrics.get("bands", ())}
        for low in sorted({*bins, *filter(None, published)}, reverse=True):
            title = f"  estimate from {low:g}" if low else "  lower estimates"
            yield _format_row(title, bins.get(low, {"passes": 0}), published.get(low, ""))


def _format_row(title: str, metrics: dict[str, Any], published: str) -> str:
    if not metrics["passes"]:
        return ROW.format(title, 0, "", "", "", "", "", published).rstrip()
    low, high = metrics["success_interval"]
    estimate = f"{100 * metrics['estimate']:.1f}" if "estimate" in metrics else ""
    success = f"{100 * metrics['success']:.1f} ({100 * low:.1f} to {100 * high:.1f})"
    others = (f"{100 * metrics[outcome]:.1f}" for outcome in ("failure", "miss"))
    counts = metrics["passes"], metrics["successes"]
    return ROW.format(title, *counts, estimate, success, *others, published).rstrip()
