"""The command line. Only this layer prints and exits, and each command imports what it needs when it runs."""

import gc
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer

from indicmwe import __version__
from indicmwe.cli.output import complain
from indicmwe.core.errors import InputError, InputWarning

COMMANDS = ("tag", "explain", "train", "evaluate", "extract", "redup", "align", "score-mt", "convert", "review", "info")

FAILED, BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141  # the last two as a shell reports those signals
_UsageError: Any = typer.BadParameter.__base__  # Typer exports only its subclass


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"indicmwe {__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Find multiword expressions (MWEs) in Hindi and Urdu, or train for another Indic language.

    Example: indicmwe tag corpus.txt
    """


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_top)
    for name in (command.replace("-", "_") for command in commands):
        app.command()(getattr(import_module(f"indicmwe.cli.{name}"), name))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    status = run()
    try:
        sys.stdout.flush()
    except OSError:  # already reported, and would be once more at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # collecting at exit takes longer than tagging a page
    sys.exit(status)


@contextmanager
def _input_warnings_as_messages() -> Iterator[None]:
    """Each once, however often a command reads the file."""
    complain_once, show_other = cache(complain), warnings.showwarning

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if isinstance(message, InputWarning):
            complain_once(str(message))
        else:
            show_other(message, *details, **more)

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show
        yield


def run(given: list[str] | None = None) -> int:
    """Run a command line, and turn whatever stops it into one message and an exit status.

    Without one it is the process's own, which Typer must fetch itself if it is to expand `*.txt` on Windows.
    """
    arguments = sys.argv[1:] if given is None else given
    named = [name for name in arguments[:1] if name in COMMANDS]
    try:
        with _input_warnings_as_messages():
            status = build_app(named or COMMANDS)(given, prog_name="indicmwe", standalone_mode=False)
        sys.stdout.flush()
        return status or 0
    except _UsageError as error:
        if arguments:
            complain(f"{error.format_message().rstrip('.')}; see `{' '.join(['indicmwe', *named])} --help`")
        else:
            error.show()
    except InputError as error:
        complain(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Typer's answer to one
            return CLOSED_PIPE
        raise
    except (ChildProcessError, MemoryError) as error:
        complain("out of memory" if isinstance(error, MemoryError) else error)
        return FAILED
    except OSError as error:
        complain(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
    return BAD_INPUT
