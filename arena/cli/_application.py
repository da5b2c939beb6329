"""The Typer application of every subcommand but `formica team`."""

import collections
import importlib
import pkgutil
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from learning.errors import InputError


class _StrictCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a repeated option that takes one value, of which Typer would keep the last."""
        _, _, parameters = self.make_parser(ctx).parse_args(list(args))
        for option, count in collections.Counter(parameters).items():
            if count > 1 and isinstance(option, TyperOption) and not option.multiple:
                raise InputError(f"{option.opts[-1]} is given {count} times: give it once")
        return super().parse_args(ctx, args)


def run_tool(arguments: list[str]) -> None:
    """Run the subcommand `arguments[0]`. Import the others only if it is not a subcommand."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="A RoboCup 2D soccer team and research kit.")(lambda: None)
    app.command("team", help="Field the team on a running server.")(lambda: None)
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [module.name for module in modules if not module.name.startswith("_")]
    for name in set(arguments[:1]).intersection(names) or names:
        command = importlib.import_module(f"{__package__}.{name}").command
        if isinstance(command, typer.Typer):
            for subcommand in command.registered_commands:
                subcommand.cls = _StrictCommand
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=_StrictCommand)(command)
    app(arguments, prog_name="formica")
