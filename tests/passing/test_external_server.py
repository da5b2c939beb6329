"""`formica collect -h HOST -p PORT`. Each test runs in a network namespace of its own."""

import contextlib
import os
import shutil
import subprocess
import sys

import pytest

from agents.protocol.link import Address, Link
from agents.trainer.scenario import MATCH_SCENARIO, TEAM_SCENARIO, Scenario, ScenarioType
from arena.pass_training.collection import collect_table
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.handshake import connect_trainer, find_missing_options
from arena.pass_training.trial_table import read_trials
from arena.series import isolation
from arena.series.processes import SOURCE_ROOT
from arena.series.server import HOST, STANDARD_PORT, ServerAddress, serving
from arena.series.server import Kind as ServerKind
from arena.simulator.options import read_options
from learning.errors import InputError
from tests.series.helpers import build_idle_team_command, needs_namespace, needs_rcssserver
from tests.tuning.helpers import run_formica

ADDRESS = ServerAddress(HOST, STANDARD_PORT, STANDARD_PORT + 1)
CONFIG = "include=pass_collection"
OFFSIDE = "server::use_offside=true"
SERVERS = [
    pytest.param(ServerKind.EMBEDDED, marks=needs_namespace),
    pytest.param(ServerKind.RCSSSERVER, marks=needs_rcssserver),
]
# As sitecustomize.py, it logs the native thread count at each fork of every Python subprocess.
FORK_LOGGER = """
import os

def log_thread_count():
    with open(os.path.join(os.path.dirname(__file__), "forks.txt"), "a") as log:
        print(len(os.listdir("/proc/self/task")), file=log)

os.register_at_fork(after_in_parent=log_thread_count)
"""
RETRAIN_TWICE = """
from pathlib import Path
from agents.trainer.scenario import COUNTERFACTUAL_SCENARIO, MATCH_SCENARIO
from arena.pass_training.collection_config import CollectionConfig, ServerKind
from arena.pass_training.retraining import TrialCounts, retrain_rules

config = CollectionConfig(COUNTERFACTUAL_SCENARIO)
matches = [CollectionConfig(MATCH_SCENARIO, ServerKind.RCSSSERVER)]
for count in (2, 3):
    counts = TrialCounts(100, count, 0)
    retrain_rules(config, matches, counts, Path("rules.yaml"), Path(), 1, lambda *_: lambda _: None)
"""


@pytest.fixture
def fork_log(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(FORK_LOGGER)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(SOURCE_ROOT)]))
    return tmp_path / "forks.txt"


def run_collect(directory, *arguments):
    return run_formica("collect", "-h", HOST, "-p", STANDARD_PORT, *arguments, cwd=directory)


def run_on_server(kind, directory, options, *argument_lists):
    with serving(kind, directory, read_options(options)):
        return [run_collect(directory, *arguments) for arguments in argument_lists]


def get_connection_error(directory, options, has_trainer):
    with serving(ServerKind.RCSSSERVER, directory, read_options(options)):
        trainer = Link(Address(HOST, ADDRESS.trainer_port))
        if has_trainer:
            trainer.join_trainer()
        with (
            trainer.socket,
            pytest.raises(InputError) as error,
            connect_trainer(ADDRESS, ScenarioType.PAPER),
        ):
            pass
    return str(error.value)


def interrupt_collection(directory, trial_count):
    def interrupt(count):
        if count == trial_count:
            raise KeyboardInterrupt

    config = CollectionConfig(server=ServerKind.RCSSSERVER, external_server=ADDRESS)
    server = serving(ServerKind.RCSSSERVER, directory, read_options([CONFIG]))
    with server, contextlib.suppress(KeyboardInterrupt):
        collect_table(directory / "trials.parquet", config, 1000, None, interrupt)


@pytest.mark.parametrize("kind", SERVERS)
def test_one_server_serves_one_collection_after_a_refusal(tmp_path, kind):
    runs = ["--scenario", "team"], ["-n", 20], ["-n", 30]
    refused, collected, repeated = isolation.call(run_on_server, kind, tmp_path, [CONFIG], *runs)
    assert f"needs {OFFSIDE}:" in refused.stderr
    assert collected.returncode == 0, collected.stderr
    assert "joined by Formica and Sparring" in repeated.stderr
    assert len(read_trials(tmp_path / "trials.parquet").trials) == 20


@needs_rcssserver
def test_rallies_against_a_start_command(tmp_path):
    arguments = ["--scenario", "team", "-n", 3, "--opponent", build_idle_team_command()]
    options = [CONFIG, OFFSIDE]
    [result] = isolation.call(run_on_server, ServerKind.RCSSSERVER, tmp_path, options, arguments)
    assert result.returncode == 0 and result.stdout.startswith("3 trials"), result.stderr


@needs_rcssserver
def test_a_resumed_collection_forks_without_arrow_threads(tmp_path, fork_log):
    for count in (2, 4):
        isolation.call(run_on_server, ServerKind.RCSSSERVER, tmp_path, [CONFIG], ["-n", count])
    assert len(read_trials(tmp_path / "trials.parquet").trials) == 4
    assert set(fork_log.read_text().split()) == {"1"}


@needs_rcssserver
def test_a_resumed_retraining_forks_without_arrow_threads(tmp_path, fork_log):
    subprocess.run([sys.executable, "-c", RETRAIN_TWICE], cwd=tmp_path, check=True)
    assert len(read_trials(tmp_path / "calibration_1.parquet").trials) == 3
    assert set(fork_log.read_text().split()) == {"1"}


@needs_rcssserver
def test_an_interruption_keeps_every_trial(tmp_path):
    isolation.call(interrupt_collection, tmp_path, 7)
    assert len(read_trials(tmp_path / "trials.parquet").trials) == 7


@needs_rcssserver
@pytest.mark.parametrize(
    ("options", "has_trainer", "expected"),
    [
        ([], False, "needs server::coach_w_referee=true server::half_time="),
        ([CONFIG, "server::say_msg_size=10"], False, "needs server::say_msg_size=88:"),
        (["server::coach=true"], False, "needs server::coach_w_referee=true"),
        ([CONFIG], True, "already has a trainer"),
    ],
)
def test_an_unsuitable_server_is_explained(tmp_path, options, has_trainer, expected):
    message = isolation.call(get_connection_error, tmp_path, options, has_trainer)
    assert expected in message and "pass_collection.conf" in message


@needs_namespace
def test_a_missing_server_is_explained(tmp_path):
    result = isolation.call(run_collect, tmp_path)
    assert result.returncode == 1 and not list(tmp_path.iterdir())
    assert "no answer" in result.stderr and "rcssserver include=" in result.stderr


@pytest.mark.parametrize("scenario", [Scenario(), TEAM_SCENARIO])
def test_the_options_of_our_own_servers_satisfy_the_check(scenario):
    options = CollectionConfig(scenario).read_server_options()
    parameters = {
        name.removeprefix("server::"): float({"true": 1, "false": 0}.get(value, value))
        for name, value in options.items()
    }
    assert find_missing_options(parameters, scenario.type) == []
    assert find_missing_options(parameters | {"half_time": -1}, scenario.type) == []
    assert find_missing_options(parameters | {"auto_mode": 1}, scenario.type) == [
        "server::auto_mode=false"
    ]


def test_a_match_needs_a_server_of_its_own():
    with pytest.raises(InputError, match="omit -h and -p"):
        CollectionConfig(MATCH_SCENARIO, ServerKind.RCSSSERVER, external_server=ADDRESS)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], "collect --host=localhost"),
        (["-p", "7000"], "collect --host=localhost -p 7000"),
        (["-h", HOST], f"collect -h {HOST}"),
    ],
)
def test_the_script_defaults_to_localhost(tmp_path, arguments, expected):
    script = shutil.copy(SOURCE_ROOT / "scripts" / "collect.sh", tmp_path)
    (tmp_path / "setup.sh").write_text(f"VENV='{tmp_path}'\n")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "formica").symlink_to(shutil.which("echo"))
    assert subprocess.check_output([script, *arguments], text=True).strip() == expected
