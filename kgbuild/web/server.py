"""The listening socket."""

import errno
import logging
import socket
from pathlib import Path

from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from kgbuild.errors import KgbuildError
from kgbuild.store import reading
from kgbuild.store.connection import schema_version
from kgbuild.web.app import MOST_REQUEST_BYTES, create_app

HOST = "127.0.0.1"
THREADS = 16  # enough that pages still answer while several queries run to their limit


def listen(db: Path, port: int, timeout: float) -> tuple[BaseWSGIServer | MultiSocketServer, str]:
    """A server that is ready to `run`, and its address."""
    if schema_version(db):  # a foreign database is refused now, not on the first page
        with reading(db):
            pass
    elif not db.resolve().parent.is_dir():
        raise KgbuildError(f"There is no folder {db.resolve().parent}. Choose another --db.")
    try:
        # waitress's own socket sets SO_REUSEADDR, with which Windows shares a port that is in use.
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise KgbuildError(
            f"Port {port} {cause}. Give another with --port, or --port 0 for any free one."
        ) from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        create_app(db, timeout),
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=MOST_REQUEST_BYTES,
        ident="kgbuild",
    )
    return server, f"http://{HOST}:{listener.getsockname()[1]}/"
