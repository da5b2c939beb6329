"""Other git revisions of Formica, as teams that are started by a command."""

import io
import subprocess
import tarfile
import tempfile
from pathlib import Path

from arena.series.processes import SOURCE_ROOT
from learning.errors import InputError
lazy from learning.code_cache import get_cache_directory

ENTRY_POINT = Path("arena", "__main__.py")


def find_commit(revision: str) -> str | None:
    """Return the hash of the commit that `revision` names in Formica's own checkout, if any."""
    if not (SOURCE_ROOT / ".git").exists():  # git would search the parent directories
        return None
    result = _run_git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    return result.stdout.decode().strip() if result.returncode == 0 else None


def export_commit(commit: str) -> Path:
    """Return a directory in the cache with the files of `commit`."""
    directory = get_cache_directory() / "revisions" / commit
    if not directory.exists():
        _extract_commit(commit, directory)
    if not (directory / ENTRY_POINT).exists():  # Python would find the installed code instead
        raise InputError(f"the commit {commit} has no {ENTRY_POINT}, so it cannot field a team")
    return directory


def _extract_commit(commit: str, directory: Path) -> None:
    result = _run_git("archive", commit)
    if result.returncode:
        raise InputError(f"git archive {commit}: {' '.join(result.stderr.decode().split())}")
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory.parent) as staging:
            with tarfile.open(fileobj=io.BytesIO(result.stdout)) as archive:
                archive.extractall(Path(staging, commit), filter="data")
            Path(staging, commit).rename(directory)
    except OSError as error:
        if not directory.exists():  # otherwise another process has just exported it
            raise InputError(f"{directory}: cannot be written: {error.strerror}") from error


def _run_git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "-C", str(SOURCE_ROOT), *arguments]
    try:
        return subprocess.run(command, capture_output=True, check=False)
    except FileNotFoundError:
        return subprocess.CompletedProcess(command, 1, b"", b"git is not installed")
