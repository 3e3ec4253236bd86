"""Keep other web sites, open in the same browser, from reading or changing the graph."""

import secrets

from flask import Flask, Response, abort, request
from werkzeug.exceptions import Forbidden

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
QUERY_BLUEPRINT = "query"  # its routes only read, whatever the HTTP method


class StaleForm(Forbidden):
    """From this site, but without its token: the form was served before a restart."""

    description = "A change must come from this server's own page. Reload it and retry."


def protect(app: Flask) -> None:
    # A site that points its own name at 127.0.0.1 still sends that name as Host.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    token = secrets.token_urlsafe()
    app.jinja_env.globals["form_token"] = token

    @app.before_request
    def check_sender() -> None:
        own_origin = request.host_url.rstrip("/")
        foreign = request.headers.get("Origin", own_origin) != own_origin
        foreign |= request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if request.blueprint == QUERY_BLUEPRINT:
            if foreign and (request.args or request.method == "POST"):
                abort(403, "Another site may not run queries here. Open this address yourself.")
        elif request.method == "POST":
            sent = request.form.get("token", "").encode()
            if foreign:
                abort(403, StaleForm.description)
            if not secrets.compare_digest(sent, token.encode()):
                raise StaleForm

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response
