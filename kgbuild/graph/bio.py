"""The stored papers as a labelled corpus: JSON Lines, one section a line."""

import json
import re
import sqlite3
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

_TOKEN = re.compile(r"\w+|\S")
_MENTION_FIELDS = ("start", "end", "text", "type", "entity_id", "name", "pwc_id", "salient")
_MENTIONS = """
    SELECT m.start, m."end", m.text, m.type, m.entity_id, e.name, e.pwc_id, m.salient,
        (SELECT json_group_array(path) FROM ito_paths WHERE entity_id = m.entity_id),
        (SELECT json_group_array(task) FROM dataset_tasks WHERE dataset_id = m.entity_id)
    FROM mentions m LEFT JOIN entities e USING (entity_id)
    WHERE m.paper_id = ? AND m.section = ?
    ORDER BY m.start, m."end" DESC, m.entity_id
"""


def bio(connection: sqlite3.Connection) -> Iterator[str]:
    sections = "SELECT paper_id, section, heading, text FROM sections ORDER BY paper_id, section"
    for paper_id, section, heading, text in connection.execute(sections):
        mentions = [_mention(row) for row in connection.execute(_MENTIONS, (paper_id, section))]
        offsets = _token_offsets(text, mentions)
        if offsets:
            record = {
                "paper_id": paper_id,
                "section": section,
                "heading": heading,
                "text": text,
                "tokens": [text[start:end] for start, end in offsets],
                "offsets": offsets,
                "tags": _tags(offsets, mentions),
                "mentions": mentions,
            }
            yield json.dumps(record, separators=(",", ":")) + "\n"


def _mention(row: tuple[Any, ...]) -> dict[str, Any]:
    *fields, ito_paths, tasks = row
    mention = dict(zip(_MENTION_FIELDS, fields, strict=True))
    return mention | {
        "salient": bool(mention["salient"]),
        "ito_paths": sorted(json.loads(ito_paths)),
        "tasks": sorted(json.loads(tasks)),
    }


def _token_offsets(text: str, mentions: list[dict[str, Any]]) -> list[tuple[int, int]]:
    """Words and marks, also cut at each mention's edges so that tags and spans agree."""
    cuts = {0, len(text), *(mention[edge] for mention in mentions for edge in ("start", "end"))}
    return [
        token.span() for piece in pairwise(sorted(cuts)) for token in _TOKEN.finditer(text, *piece)
    ]


def _tags(offsets: list[tuple[int, int]], mentions: list[dict[str, Any]]) -> list[str]:
    """A token has one tag, so of overlapping mentions the first, then the longest, gets it."""
    tags = ["O"] * len(offsets)
    tagged_to = 0
    for mention in mentions:
        first, last = (bisect_left(offsets, (mention[edge],)) for edge in ("start", "end"))
        if tagged_to <= first < last:
            kind = mention["type"].title()
            tags[first:last] = [f"B-{kind}"] + [f"I-{kind}"] * (last - first - 1)
            tagged_to = last
    return tags
