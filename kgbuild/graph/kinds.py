"""Give a parameter the kind of what it is compared with.

In both languages "2024" equals no number and 96 no text, so the wrong quotes would lose every row.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from kgbuild.graph.parameters import Value
from kgbuild.graph.tokens import Token

_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
_COMPARING = set("<>=!")
_COUNTING = {"count", "sum", "avg", "total", "abs", "round", "length", "strlen"}
_ON_TEXT = {"lcase", "ucase", "contains", "strstarts", "strends", "regex"}
_GIVING_TEXT = {"str", "substr", "strftime", "printf", "date", "lower", "upper", "text", "concat"}
_KEYWORDS = {"where", "and", "or", "not", "on", "when", "having", "filter", "select"}
_NUMBER_RANGES = ("kg:number", "xsd:integer", "xsd:decimal")


def fit_to_sql(
    values: Mapping[str, Value], tokens: Sequence[Token], text_columns: Callable[[], set[str]]
) -> dict[str, Value]:
    """SQLite converts a value for a table's column, but not for what is computed from one."""
    fitted, words = dict(values), _words(tokens)
    for name, value in values.items():
        if isinstance(value, str) and _NUMBER.fullmatch(value):
            # An alias may be of either kind, so only what is surely a number converts.
            counts, maybe_text = _counts(words), text_columns() | _aliases(words) | _GIVING_TEXT
            operands = list(_operands(tokens, name))
            if operands and all(_is_number(each, counts, maybe_text) for each in operands):
                fitted[name] = _as_number(value)
    return fitted


def fit_to_sparql(values: Mapping[str, Value], tokens: Sequence[Token]) -> dict[str, Value]:
    from kgbuild.graph.vocabulary import vocabulary  # late, as SQL does without its engine

    if not values:
        return {}
    ranges = {term.name.lower(): term.range for term in vocabulary() if term.kind == "attribute"}
    words = _words(tokens)
    numbers, texts = _counts(words), set[str]()
    for property, term in pairwise(words):
        if property in ranges:
            (numbers if ranges[property] in _NUMBER_RANGES else texts).add(term)
    fitted = dict(values)
    for name, value in values.items():
        own = f"${name.lower()}"
        compared = [word for each in _operands(tokens, name) for word in each] + [own]
        calls = {
            call for call, _, word in zip(words, words[1:], words[2:], strict=False) if word == own
        }
        is_text = not (texts | _GIVING_TEXT).isdisjoint(compared) or bool(calls & _ON_TEXT)
        is_number = any(w in numbers or w in _COUNTING or w.isdigit() for w in compared)
        if isinstance(value, str) and _NUMBER.fullmatch(value) and is_number and not is_text:
            fitted[name] = _as_number(value)
        elif type(value) in (int, float) and is_text and not is_number:
            fitted[name] = str(value)
    return fitted


def _is_number(operand: list[str], counts: set[str], maybe_text: set[str]) -> bool:
    if operand[0] in _COUNTING or operand[0] in counts:
        return True
    return not any(word in maybe_text or word[0] in "'\":@$|" for word in operand)


def _as_number(text: str) -> Value:
    return float(text) if "." in text else int(text)


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token[0].lower() for token in tokens]


def _aliases(words: list[str]) -> set[str]:
    return {name for keyword, name in pairwise(words) if keyword == "as"}


def _counts(words: list[str]) -> set[str]:
    """The names that the query gives to counts, sums and the like."""
    return {
        words[at + 1]
        for at in range(1, len(words) - 1)
        if words[at] == "as" and _operand(words, at - 1, -1)[0] in _COUNTING
    }


def _operands(tokens: Sequence[Token], name: str) -> Iterator[list[str]]:
    """The other side of each comparison that the parameter is one side of."""
    words = _words(tokens)
    for at, token in enumerate(tokens):
        for step in (-1, 1) if token["parameter"] == name else ():
            other = at + step
            while 0 <= other < len(words) and words[other] in _COMPARING:
                other += step
            if other != at + step and 0 <= other < len(words):
                yield _operand(words, other, step)


def _operand(words: list[str], at: int, step: int) -> list[str]:
    """The name, value, call or bracket that starts at a word, or with a step of -1 ends at it."""
    end = at
    if step > 0:
        end += 2 * (words[at + 1 : at + 2] == ["."] and at + 2 < len(words) and words[at].isalpha())
        end += words[end + 1 : end + 2] == ["("]
    depth = 0
    while 0 <= end < len(words):
        depth += step * ((words[end] == "(") - (words[end] == ")"))
        if depth <= 0:
            break
        end += step
    if step < 0 and 0 < end < at and words[end - 1].isalpha() and words[end - 1] not in _KEYWORDS:
        end -= 1
    return words[max(min(at, end), 0) : max(at, end) + 1]
