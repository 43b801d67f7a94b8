"""Serves the review page until it is interrupted."""

import socket
from collections.abc import Callable, Iterable

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, all_of
from indicmwe.core.progress import Progress, quiet
from indicmwe.model.choice import AnyModel, ModelChoice
from indicmwe.readers.corpus import read_options
from indicmwe.reviewing.session import open_review
from indicmwe.web.app import MAX_REQUEST_BYTES, make_app

LOOPBACK, USUAL_PORT = "127.0.0.1", 8642
_THREADS = 8


def review(
    file: StrPath,
    output: StrPath,
    *,
    port: int | None = None,
    model: AnyModel | None = None,
    lang: str | None = None,
    lexicons: Iterable[StrPath] | StrPath = (),
    input_format: str | None = None,
    column: str | int | None = None,
    field: str | None = None,
    pos_tagset: str | None = None,
    errors: str = "strict",
    ready: Callable[[str], object] | None = None,
    warn: Progress = quiet,
) -> None:
    """Serve a page for correcting the MWEs of `file` into the corpus `output`, as `indicmwe review` does.

    `ready` is given the page's address; without it, a browser opens there. It returns at Ctrl-C.
    """
    import logging
    import webbrowser

    from waitress import create_server

    models = ModelChoice(model, lang)
    reading = read_options(models.language, input_format, column, field, pos_tagset, errors=errors)
    with open_review(file, output, models, reading, all_of(lexicons), warn) as session, _listen(port) as listener:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # that a request had to wait is no news
        # Requests and answers stay in memory, since the disk may be full.
        limits = dict.fromkeys(("inbuf_overflow", "max_request_body_size"), MAX_REQUEST_BYTES)
        server = create_server(
            make_app(session), sockets=[listener], threads=_THREADS, outbuf_overflow=1 << 30, **limits
        )
        (ready or webbrowser.open)(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        server.run()


def _listen(port: int | None) -> socket.socket:
    """The usual port lets a page that is still open go on after a restart."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(0)
        cause = getattr(error, "strerror", str(error)).partition(" (")[0]
        raise InputError(f"cannot listen on port {port}: {cause}; give another with --port") from error
