"""The command line. Only this layer prints and exits, and each command imports what it needs when it runs."""

import os
import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from indicmwe.core.errors import InputError

COMMANDS = ("tag", "train", "evaluate", "extract", "redup", "convert", "info")


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="Find multiword expressions in Hindi and Urdu.")(lambda: None)
    for name in commands:
        app.command()(getattr(import_module(f"indicmwe.cli.{name}"), name))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        build_app([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)()
    except InputError as error:
        print(f"indicmwe: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"indicmwe: {error.filename or 'cannot write the output'}: {error.strerror or error}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or flushing it at exit fails once more
        sys.exit(2)
