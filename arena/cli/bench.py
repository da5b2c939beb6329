"""`formica bench`: every module of `arena.bench`, one after another."""

import importlib
import json
import pkgutil
from typing import Annotated

import typer
from rich.console import Console

from arena import bench
from learning.errors import InputError, suggest_nearest
lazy from arena.bench.fingerprint import compute_fingerprint

AREAS = [module.name for module in pkgutil.iter_modules(bench.__path__) if module.name[0] != "_"]


def command(
    areas: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(AREAS)}; all by default.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Time each feature, beside its peer where that is installed.

    `fingerprint` is a digest of every command in a few seeded matches.
    """
    for area in areas or []:
        if area not in AREAS:
            raise InputError(f"no benchmark {area!r}{suggest_nearest(area, AREAS)}")
    console = Console(stderr=as_json, markup=False, highlight=False, soft_wrap=True)
    results: dict[str, object] = {}
    for area in areas or AREAS:
        console.print(area, style="bold")
        if area == "fingerprint":
            results[area] = compute_fingerprint()
            console.print(f"  {results[area]}")
        else:
            results[area] = _run_benchmark(area, console)
    if as_json:
        print(json.dumps(results))


def _run_benchmark(area: str, console: Console) -> list[dict[str, object]]:
    measurements = []
    for measurement in importlib.import_module(f"{bench.__name__}.{area}").measure():
        console.print(f"  {measurement.name:<64}{measurement.value:>10.4g} {measurement.unit}")
        measurements.append(measurement._asdict())
    return measurements
