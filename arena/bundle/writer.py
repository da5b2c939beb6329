"""Writing a bundle: the code, the team, the scripts and the compiled code."""

import os
import secrets
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import yaml

from agents.player.team import Team, load_team
from agents.protocol.link import check_team_name
from arena.bundle.runtime import copy_runtime, write_script
from arena.series.processes import SOURCE_ROOT
from learning.errors import InputError
from learning.files import TEMPORARY_PREFIX
from learning.outputs import claim_output

PACKAGES = ("agents", "arena", "formica", "learning")
PRINT_DIGEST = "import sys, agents.player.team as t; print(t.load_team(sys.argv[1]).fingerprint)"


def write_bundle(out: Path, team: str, name: str, country: str, log: Callable[[str], None]) -> None:
    """Create the directory `out` atomically. `team` is a preset or a file; `log` gets progress."""
    check_team_name(name)
    loaded_team = load_team(team)
    if loaded_team.knowledge or (loaded_team.coach or {}).get("save"):
        raise InputError(f"{team}: a bundle's coach has no files: remove `knowledge` and `save`")
    if sys.platform != "linux":
        raise InputError("a bundle is for Linux, and copies this Python, so write it on Linux")
    if out.exists(follow_symlinks=False):
        raise InputError(f"{out} exists already: remove it, or choose another --out")
    bundle = out.absolute().with_name(f"{TEMPORARY_PREFIX}staging.{out.name}")
    try:
        with claim_output(out, "a bundle", lambda _: False), ExitStack() as stack:
            shutil.rmtree(bundle, ignore_errors=True)  # a killed run may have left it
            bundle.mkdir()
            stack.callback(shutil.rmtree, bundle, ignore_errors=True)
            log("Copying Python and its libraries")
            copy_runtime(bundle)
            team_file = _copy_team(loaded_team, bundle)
            _write_scripts(bundle, team_file, name, country)
            log("Compiling for any CPU, which takes a minute or two")
            _compile_bundle(bundle, team_file, loaded_team)
            for path in (bundle, *bundle.rglob("*")):  # another user will run it
                path.chmod(0o755 if path.is_dir() or os.access(path, os.X_OK) else 0o644)
            bundle.rename(out)
    except OSError as error:
        raise InputError(f"{out}: cannot be written: {error}") from error


def _copy_team(team: Team, bundle: Path) -> Path:
    """Copy the code and the user's files, preserving relative paths. Return the team file's."""
    ignored = shutil.ignore_patterns("__pycache__")
    for package in PACKAGES:
        shutil.copytree(SOURCE_ROOT / package, bundle / "code" / package, ignore=ignored)
    user_files = [path for path in team.files if not path.is_relative_to(SOURCE_ROOT / "agents")]
    if team.files[0] not in user_files:
        return "code" / team.files[0].relative_to(SOURCE_ROOT)
    root = os.path.commonpath([path.parent for path in user_files])
    for path in user_files:
        target = bundle / "team" / path.relative_to(root)
        target.parent.mkdir(exist_ok=True, parents=True)
        if path.is_dir():
            shutil.copytree(path, target, dirs_exist_ok=True)
        else:
            shutil.copy(path, target)
    return "team" / team.files[0].relative_to(root)


def _write_scripts(bundle: Path, team_file: Path, name: str, country: str) -> None:
    for script in ("start", "kill"):
        write_script(bundle / script, (Path(__file__).parent / script).read_text(encoding="utf-8"))
    pid_file = f'"${{TMPDIR:-/tmp}}/formica-{secrets.token_hex(6)}-$(id -u).ids"'
    settings = f"NAME={name}\nTEAM={shlex.quote(str(team_file))}\nSTARTED={pid_file}\n"
    (bundle / "settings").write_text(settings, encoding="utf-8")
    (bundle / "team.yml").write_text(yaml.safe_dump({"country": country}), encoding="utf-8")


def _compile_bundle(bundle: Path, team_file: Path, team: Team) -> None:
    """Compile with the bundle's own Python, which also verifies that it runs."""

    def run_python(*arguments: str | Path) -> str:
        command = [bundle / "python", *arguments]
        result = subprocess.run(command, cwd=bundle, capture_output=True, text=True, check=False)
        if result.returncode:
            cause = (result.stderr or result.stdout).strip().rpartition("\n")[2]
            raise InputError(f"the bundle does not run: {cause}")
        return result.stdout.strip()

    # Copying or archiving may change timestamps, so the bytecode must not depend on them.
    run_python("-m", "compileall", "-qf", "--invalidation-mode=unchecked-hash", "code", "runtime")
    if run_python("-c", PRINT_DIGEST, team_file) != team.fingerprint:
        raise InputError("the bundled team differs: name its files by relative paths")
    run_python("-m", "arena", "team", "--compile-only", "--team", team_file)
