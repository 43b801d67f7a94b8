"""The page's requests, as calls of a review.

Other sites in the same browser are kept out in four ways. The Host must be this machine's, against a site that
points its own name here. A request that the browser says is from elsewhere is refused. Every call needs a header
that no site can add without a permission which we never give. And the page cannot be put in a frame.
"""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, render_template, request
from werkzeug.exceptions import HTTPException

from indicmwe.core.errors import InputError
from indicmwe.language.scripts import is_right_to_left
from indicmwe.reviewing.disk import NotSaved
from indicmwe.reviewing.lexicon_file import Ruling
from indicmwe.reviewing.sentences import Annotation, Mark
from indicmwe.reviewing.session import Change, Conflict, ReviewSession
from indicmwe.web.guidelines import guideline_sections, tag_cards

MAX_REQUEST_BYTES = 20_000_000
CORPUS_HEADER = "X-Review"  # it also keeps a page that was left open from writing to the next review on its port
_UPCOMING = 8
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}  # Windows may have them wrong

Json = dict[str, Any]


def make_app(session: ReviewSession) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    _guard(app, session.identity)
    _explain_errors(app)
    _serve_page(app, session)
    _serve_calls(app, session)
    return app


def _guard(app: Flask, identity: str) -> None:
    @app.before_request
    def refuse_others() -> None:
        own = f"http://{request.host}"  # which checks the Host
        if not request.path.startswith("/api/"):
            return
        if request.headers.get("Origin", own) != own or CORPUS_HEADER not in request.headers:
            abort(403, "only the review page may ask this")
        if request.headers[CORPUS_HEADER] != identity:
            abort(503, "another corpus is being reviewed at this address; run this page's command again")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def _explain_errors(app: Flask) -> None:
    """The page tries again after a status of 500 or more."""
    app.register_error_handler(InputError, lambda error: ({"problem": str(error)}, 400))
    app.register_error_handler(NotSaved, lambda error: ({"problem": str(error)}, 507))
    app.register_error_handler(Conflict, lambda error: ({"current": [one.as_dict() for one in error.current]}, 409))
    app.register_error_handler(HTTPException, lambda error: ({"problem": error.description}, error.code))


def _serve_page(app: Flask, session: ReviewSession) -> None:
    assets = {path.name: path for path in (files("indicmwe.web") / "static").iterdir()}
    assets["page.css"] = files("indicmwe.writers.html") / "assets" / "page.css"
    settings = {
        "identity": session.identity,
        "language": session.language.code,
        "direction": "rtl" if is_right_to_left(session.sample) else "ltr",
        "tags": tag_cards(session.tags, session.language.code),
        "lexicon": str(session.lexicon.path),
        "model_option": shlex.join(["--model", str(session.retraining.output)]),
        "lexicon_option": shlex.join(["--lexicon", str(session.lexicon.path)]),
    }
    name, guidelines = Path(session.survey.name).name, guideline_sections()

    @app.get("/")
    def page() -> str:
        return render_template("review.html", settings=settings, name=name, guidelines=guidelines)

    @app.get("/static/<name>")
    def asset(name: str) -> Response:
        if name not in assets:
            abort(404)
        return Response(assets[name].read_bytes(), mimetype=_MEDIA_TYPES[name.rpartition(".")[2]])


def _serve_calls(app: Flask, session: ReviewSession) -> None:
    @app.post("/api/status")
    def status() -> Json:
        return {"status": session.status()}

    @app.post("/api/upcoming")
    def upcoming() -> Json:
        with _given() as given:
            seen = set(map(str, given["seen"]))
        return {"sentences": [one.as_dict() for one in session.upcoming(_UPCOMING, seen)], "status": session.status()}

    @app.post("/api/sentence")
    def sentence() -> Json:
        with _given() as given:
            address = _address(given)
        return {"sentence": session.sentence(*address).as_dict()}

    @app.post("/api/explain")
    def explain() -> Json:
        with _given() as given:
            address = _address(given)
        return session.explain(*address)

    @app.post("/api/save")
    def save() -> Json:
        with _given() as given:
            changes = [Change(*_address(one), str(one["version"]), _annotation(one)) for one in given["sentences"]]
        return {"sentences": [one.as_dict() for one in session.save(changes)], "status": session.status()}

    @app.post("/api/decide")
    def decide() -> Json:
        with _given() as given:
            accept = {True: True, False: False, None: None}[given["accept"]]
            texts = {name: str(given.get(name, "")) for name in ("expression", "tag", "kind", "gloss")}
        return {"before": session.decide(Ruling(accept=accept, **texts))._asdict(), "status": session.status()}

    @app.post("/api/search")
    def search() -> Json:
        with _given() as given:
            query, tag, in_text = str(given["query"]), str(given.get("tag", "")), bool(given.get("in_text", True))
        return session.search(query, tag, in_text=in_text)

    @app.post("/api/overview")
    def overview() -> Json:
        return session.overview()

    @app.post("/api/retrain")
    def retrain() -> Json:
        session.retrain()
        return {"status": session.status()}


@contextmanager
def _given() -> Iterator[Json]:
    try:
        yield request.get_json()
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"the request is malformed: {error!r}") from error


def _address(given: Json) -> tuple[str, int | None]:
    return str(given["key"]), None if given["place"] is None else int(given["place"])


def _annotation(given: Json) -> Annotation:
    marks = (
        Mark(tuple(map(int, mark["members"])), str(mark["tag"]), str(mark.get("kind", "")), bool(mark["decided"]))
        for mark in given["marks"]
    )
    return Annotation(str(given["status"]), tuple(marks), tuple(map(int, given["cleared"])))
