"""`formica train`, run in this process."""

import json

import typer
from typer.testing import CliRunner

from arena.cli.train import command


def run_train(*arguments):
    app = typer.Typer()
    app.command()(command)
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def run_train_json(*arguments):
    return json.loads(run_train(*arguments, "--json"))
