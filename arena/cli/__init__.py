"""The `formica` command. Each subcommand is a module here, imported only when it is run."""

import os
import sys

from learning.errors import InputError
lazy from agents.launch import main as launch_team
lazy from arena.cli._application import run_tool

INTERRUPTED_STATUS = 130  # the shell's status for Ctrl-C


def disable_library_threads() -> None:
    """Keep OpenBLAS and pyarrow from starting threads on import, which make a fork unsafe."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")


def main() -> None:
    """Run the subcommand in `sys.argv`. Print an error in the input as one line, with status 1."""
    disable_library_threads()
    try:
        match sys.argv[1:]:
            case ["team", *arguments]:  # a playing process imports none of the tools' libraries
                launch_team(arguments)
            case arguments:
                run_tool(arguments)
    except (InputError, OSError) as error:  # OSError: such as a full disk
        sys.exit(f"formica: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_STATUS)
