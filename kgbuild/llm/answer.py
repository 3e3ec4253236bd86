"""The form of a language model's answer. It is untrusted, so every part has a bound."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

LONGEST_ANSWER = 100_000  # characters

Name = Annotated[str, Meta(max_length=150)]
Lines = Annotated[str, Meta(max_length=400)]  # "2-7,9"

_RANGE = re.compile(r" *([0-9]{1,6})(?: *- *([0-9]{1,6}))? *")


class BadAnswer(Exception):
    """An answer that cannot be used. The message goes on from "the answer"."""


class Claim(Struct, forbid_unknown_fields=True):
    rows: Lines = ""
    cols: Lines = ""
    part: Annotated[int, Meta(ge=1, le=20)] | None = None
    skip: bool | None = None
    method: Name | None = None
    role: Literal["own", "other"] | None = None
    ablation: bool | None = None
    dataset: Name | None = None
    subset: Name | None = None
    split: Literal["test", "dev", "train", ""] | None = None
    metric: Name | None = None
    better: Literal["high", "low"] | None = None
    setting: Annotated[list[Name], Meta(max_length=8)] | None = None


class Answer(Struct, forbid_unknown_fields=True):
    kind: Literal["scores", "no scores", "garbled"]
    statements: Annotated[list[Claim], Meta(max_length=500)] = []


def schema() -> dict[str, Any]:
    """Without references, nulls and bounds, which some servers cannot turn into a grammar."""
    _, types = msgspec.json.schema_components([Answer])

    def plain(part: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in part:
            return plain(types[part["$ref"].rpartition("/")[2]])
        if "anyOf" in part:
            return plain(next(each for each in part["anyOf"] if each.get("type") != "null"))
        wanted = ("type", "enum", "required", "additionalProperties")
        kept = {"type": "string"} | {key: part[key] for key in wanted if key in part}
        if "items" in part:
            kept["items"] = plain(part["items"])
        if "properties" in part:
            kept["properties"] = {name: plain(each) for name, each in part["properties"].items()}
        return kept

    return plain(types["Answer"])


def parse(text: str) -> Answer:
    """The JSON object in a reply, which may have thoughts or a code fence around it."""
    if len(text) > LONGEST_ANSWER:
        raise BadAnswer("is too long")
    text = text.rpartition("</think>")[2]
    try:
        return msgspec.json.decode(text[max(text.find("{"), 0) : text.rfind("}") + 1], type=Answer)
    except msgspec.ValidationError as error:
        raise BadAnswer(f"does not fit the schema: {str(error)[:200]}") from None
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise BadAnswer("is not JSON") from None


def selected(lines: str, count: int, noun: str) -> set[int]:
    """The rows or columns that a statement names, of `count`. A range may run past the last."""
    if lines.strip() in ("", "all"):
        return set(range(count))
    found: set[int] = set()
    for part in lines.split(","):
        match = _RANGE.fullmatch(part)
        some = range(int(match[1]), min(int(match[2] or match[1]) + 1, count)) if match else ()
        if not some:
            raise BadAnswer(f"speaks of {noun} {part.strip()[:20]!r}, which the table lacks")
        found.update(some)
    return found
