"""Private networks, since rcssserver listens on every interface with no authentication.

`call(function, *arguments)` runs a function, and the servers and clients that it starts, in new
network and process namespaces: loopback is the only interface, every port is free, and the kernel
ends whatever is left when the function returns.
"""

import functools
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena.series.processes import PYTHON_COMMAND, Kept
from arena.series.scratch import make_scratch_directory
from learning.errors import InputError

UNSHARE_COMMAND = ("unshare", "--net", "--pid", "--mount-proc", "--kill-child")
PRIVATE_VARIABLE = "FORMICA_PRIVATE_NETWORK"
POLL_SECONDS = 0.1


def is_private() -> bool:
    """Return whether this process runs within `call`."""
    return PRIVATE_VARIABLE in os.environ


@functools.cache
def find_unshare_command() -> tuple[str, ...]:
    """Return the command that creates the namespaces, within a user namespace if necessary."""
    for command in (UNSHARE_COMMAND, (*UNSHARE_COMMAND, "--map-root-user")):
        try:
            probe = subprocess.run([*command, "true"], capture_output=True, text=True, check=False)
        except FileNotFoundError:
            cause = "unshare, of util-linux, is not installed"
            break
        if probe.returncode == 0:
            return command
        cause = " ".join(probe.stderr.split())
    raise InputError(
        f"cannot give rcssserver a private network ({cause}). It listens on every interface, so"
        " anyone who reaches this machine could join; to accept that, pass --open-network"
    )


def call[Value](
    function: Callable[..., Value],
    *arguments: Any,
    private: bool = True,
    on_poll: Callable[[], object] = lambda: None,
) -> Value:
    """Return the value of a module-level function, run in a new interpreter.

    Its exceptions propagate. `on_poll` is called every POLL_SECONDS while it runs.
    """
    namespace = find_unshare_command() if private else ()
    with make_scratch_directory() as scratch:
        request_path, reply_path = scratch / "request", scratch / "reply"
        request_path.write_bytes(pickle.dumps((function, arguments)))
        command = [*PYTHON_COMMAND, "-m", __name__, str(request_path), str(reply_path)]
        environment = {"TMPDIR": str(scratch)} | ({PRIVATE_VARIABLE: "1"} if private else {})
        with Kept(command, scratch / "output", environment, namespace) as process:
            while not reply_path.exists() and not process.wait(POLL_SECONDS):
                on_poll()
        if not reply_path.exists():
            last_line = process.quote_last_line()
            raise ChildProcessError(f"{function.__name__} died; its last output was {last_line}")
        value, error = pickle.loads(reply_path.read_bytes())
    if error:
        raise error
    return value


def _serve_request(request_path: Path, reply_path: Path) -> None:
    function, arguments = pickle.loads(request_path.read_bytes())
    reply: tuple[Any, Exception | None]
    try:
        reply = function(*arguments), None
    except Exception as error:
        error.add_note(traceback.format_exc())
        reply = None, error
    request_path.write_bytes(pickle.dumps(reply))
    request_path.replace(reply_path)


if __name__ == "__main__":
    _serve_request(*map(Path, sys.argv[1:]))
