"""The names of a server's logs: `incomplete` during the match, and then the result."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from arena.simulator.logs import LOG_SUFFIXES, Logs, get_log_suffix
from arena.simulator.udp.session import ServerSession


@contextlib.contextmanager
def open_logs(session: ServerSession) -> Iterator[None]:
    """Write the logs that the options enable, and rename them when the block ends."""
    settings, options = session.settings, vars(session.settings.server_options)
    date = time.strftime(options["log_date_format"])
    paths: dict[str, Path] = {}
    for log_type in LOG_SUFFIXES:
        if options[f"{log_type}_logging"]:
            name = f"incomplete-{options['port']}"  # so that servers can share a directory
            if options[f"{log_type}_log_fixed"]:
                name = options[f"{log_type}_log_fixed_name"]
            name += get_log_suffix(settings.server_options, log_type)
            paths[log_type] = Path(options[f"{log_type}_log_dir"]).expanduser() / name
    logs = Logs(session.game, settings, session.names, paths.get("game"), paths.get("text"), True)
    session.logs = logs.__enter__()
    try:
        yield
    finally:
        logs.__exit__()
        for log_type, path in paths.items():
            if not options[f"{log_type}_log_fixed"]:
                name = (date if options[f"{log_type}_log_dated"] else "") + _format_result(session)
                name += get_log_suffix(settings.server_options, log_type)
                final_path = path.replace(path.with_name(name.replace("/", "-")))
                session.log_progress(f"Saved {final_path}")


def _format_result(session: ServerSession) -> str:
    teams, results = session.match.teams, []
    has_shootout = any(team.penalties_taken for team in teams)
    for name, coach_name, team in zip(session.names, session.coach_names, teams, strict=True):
        result = f"{name}_{coach_name}_{team.goals}" if coach_name else f"{name}_{team.goals}"
        result += f"_{team.penalties_scored}" if has_shootout else ""
        results.append(result if name else "null")
    return "-vs-".join(results)
