"""The Flask application."""

import mimetypes
from pathlib import Path

from flask import Flask, Response, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError

from kgbuild.browse import evidence, wording
from kgbuild.browse.boards import by_benchmark
from kgbuild.browse.entries import ROLES
from kgbuild.browse.methods import method_key
from kgbuild.errors import KgbuildError
from kgbuild.formats import as_text, is_number
from kgbuild.web import boards, compare, filter_form, guard, pages, query, results, review, tables
from kgbuild.web.requests import db_option, link_with, upgrade_note

MOST_REQUEST_BYTES = 4_000_000
# Python takes these from Windows' registry, where .js is often text/plain, which no browser runs.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(db: Path, timeout: float) -> Flask:
    for ending, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, ending)
    app = Flask(__name__)
    app.config.update(
        DB=db.resolve(), QUERY_TIMEOUT=timeout, MAX_FORM_MEMORY_SIZE=MOST_REQUEST_BYTES
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_env.finalize = _as_shown
    app.jinja_env.globals.update(link_with=link_with, db_option=db_option, method_key=method_key)
    app.jinja_env.globals.update(ROLES=ROLES, FILTER_ARGUMENTS=filter_form.ARGUMENTS)
    app.jinja_env.globals.update(upgrade_note=upgrade_note)
    app.jinja_env.tests.update(numeric=is_number)
    app.jinja_env.filters.update(
        benchmarks=by_benchmark,
        counted=wording.counted,
        place=evidence.place,
        reader=evidence.reader_text,
        sources=evidence.sources_text,
        result_data=evidence.result_data,
        score=wording.score_text,
        shorten=wording.shorten,
        size=wording.size_text,
        value=evidence.value_text,
    )
    guard.protect(app)
    for module in (pages, boards, compare, results, tables, review, query):
        app.register_blueprint(module.blueprint)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(KgbuildError, lambda error: _error(400, "Cannot do that", error))
    return app


def _as_shown(value: object) -> object:
    """None is blank, and a paper's control characters do nothing. Escaping comes after this."""
    return as_text(value) if value is None or type(value) in (str, bytes) else value


def _http_error(error: HTTPException) -> Response:
    if isinstance(error, SecurityError):
        text = "This server answers only to 127.0.0.1 and localhost.\n"
        return Response(text, 400, mimetype="text/plain")
    return _error(error.code or 500, error.name, error.description)


def _error(status: int, title: str, message: object) -> Response:
    if request.path == "/sparql":
        return Response(f"{message}\n", status, mimetype="text/plain")
    return Response(render_template("error.html", title=title, message=str(message)), status)
