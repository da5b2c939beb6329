"""The text output of `formica reproduce coach`."""

from collections.abc import Iterator
from typing import Any

from agents.game.pitch import TEAM_SIZE

PAPER = "1.7:1.6 against Nexus2006, 1.9:1.6 against Nexus2005 and 2.6:1.4 against Nexus2003"


def format_coach_results(results: dict[str, Any]) -> Iterator[str]:
    """Yield the lines for the command's JSON `results`."""
    for result in results.get("recoveries", []):
        _, *outfield_counts = result["rounds"]
        yield (
            "Against {opponent} on rcssserver: {states} states, which agree with the hidden ones in"
            " {agreement:.0%} of the rounds. {briefings} advice messages, {refused} refused;"
            " {intact} of {size} players hold one intact. An outfield player had {mean:.0f} rounds."
        ).format(**result, size=TEAM_SIZE, mean=sum(outfield_counts) / len(outfield_counts))
    if "opponents" not in results:
        return
    title = "Table 1: {matches} embedded matches a row, in tours of {tour} after {scouting} scouted"
    yield title.format(**results)
    yield f"{'opponent':14}{'coach':11}{'score':>13}   first row's gain (95% interval)"
    for opponent, arms in results["opponents"].items():
        for index, (arm, cell) in enumerate(arms.items()):
            score = "{:.2f}:{:.2f}".format(*cell["score"])
            bounds = "{:+.2f} to {:+.2f}".format(*cell["interval"]) if cell["interval"] else "none"
            gain = f"   {cell['gain']:+.2f} ({bounds})" if index else ""
            yield f"{'' if index else opponent:14}{arm:11}{score:>13}{gain}"
    yield f"The paper, over 10 matches each: {PAPER}."
