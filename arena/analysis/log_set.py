"""The game logs that a command's paths name, read so that one bad log does not stop the rest."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from arena.analysis.game_log import GameLog
from arena.analysis.rcg import read_game
from learning.errors import InputError
from learning.files import TEMPORARY_PREFIX

LOG_SUFFIXES = (".rcg", ".rcg.gz")
SERIES_FILE = "series.json"
INVALID_ATTEMPT_DIRECTORIES = ("spoiled", ".unfinished")  # beside SERIES_FILE


class LogSet:
    """`paths` lists the logs. `skipped` has the `log` and `error` of each that was not used."""

    def __init__(self, paths: Iterable[Path], allow_logless_series: bool = False) -> None:
        """Find the logs in `paths`, which are logs or directories to search recursively.

        Raise InputError for a path that does not exist, and for a directory with no log, unless
        it holds a series and `allow_logless_series` is true.
        """
        self.paths: list[Path] = []
        self.series_directories: list[Path] = []
        self.skipped: list[dict[str, str]] = []
        for path in paths:
            if not path.exists():
                raise InputError(f"{path}: No such file or directory")
            logs, series_directories = self._find_logs(path) if path.is_dir() else ([path], [])
            if not logs and not (series_directories and allow_logless_series):
                raise InputError(f"{path}: holds no .rcg or .rcg.gz file")
            self.paths += logs
            self.series_directories += series_directories

    def read_games(
        self,
        check_game: Callable[[GameLog], object] = lambda game: None,
        keep_dynamics: bool = False,
    ) -> Iterator[GameLog]:
        """Yield each log's game. Name on stderr and skip a log that raises InputError.

        `check_game` may reject a game with an InputError. Raise InputError if no log is usable.
        """
        game_count = 0
        for path in self.paths:
            try:
                game = read_game(path, keep_dynamics)
                check_game(game)
            except InputError as error:
                if len(self.paths) == 1:
                    raise
                self.skip(path, str(error))
            else:
                game_count += 1
                yield game
        if self.paths and not game_count:
            raise InputError(f"none of the {len(self.paths)} logs is usable")

    def skip(self, path: Path, cause: str) -> None:
        """Record in `skipped`, and print on stderr, that `path` is not used."""
        cause = cause.removeprefix(f"{path}: ")
        self.skipped.append({"log": str(path), "error": cause})
        print_warning(f"skipped {path}: {cause}")

    def _find_logs(self, root: Path) -> tuple[list[Path], list[Path]]:
        """Return the logs and the series directories in and below `root`."""
        logs, series_directories = [], []
        for directory, subdirectories, names in root.walk(on_error=self._skip_directory):
            if SERIES_FILE in names:
                series_directories.append(directory)
                subdirectories[:] = [
                    name for name in subdirectories if name not in INVALID_ATTEMPT_DIRECTORIES
                ]
            logs += [
                directory / name
                for name in names
                if name.endswith(LOG_SUFFIXES) and not name.startswith(TEMPORARY_PREFIX)
            ]
        return sorted(logs), sorted(series_directories)

    def _skip_directory(self, error: OSError) -> None:
        self.skip(Path(error.filename), str(error.strerror))


def print_warning(message: str) -> None:
    """Print `message` on stderr as one line."""
    print(f"formica: {replace_unprintable(message)}", file=sys.stderr)


def replace_unprintable(text: str) -> str:
    """Replace control characters, so that a file or team name cannot control the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
