"""Text as a file to save."""

from collections.abc import Iterable, Sequence

from flask import Response

from kgbuild.browse.words import tokens
from kgbuild.formats import Format, Row, format_rows

_MEDIA_TYPES = {"csv": "text/csv", "json": "application/json"}


def attachment(text: str, title: str, suffix: str) -> Response:
    name = "-".join(tokens(title))[:80] or "table"
    return Response(
        text,
        mimetype=_MEDIA_TYPES.get(suffix, "text/plain"),
        headers={"Content-Disposition": f'attachment; filename="{name}.{suffix}"'},
    )


def rows_attachment(
    columns: Sequence[str], rows: Iterable[Row], title: str, suffix: str = "csv"
) -> Response:
    # Without the byte order mark, Excel reads the file in the system's old encoding.
    mark = "\ufeff" if suffix == "csv" else ""
    return attachment(mark + "".join(format_rows(columns, rows, Format(suffix))), title, suffix)
