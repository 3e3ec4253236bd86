"""Find the catalog's names in running text, by SciDMT's dictionary rules.

Names and text are both squeezed to their lower-case letters and digits, so spaces and dashes are
optional. One Aho-Corasick pass finds the candidates, and the rules then look at the real text.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

from kgbuild.extraction import EntityType
from kgbuild.link.entries import Entry

_PIECE = re.compile(r"[A-Za-z]+|[0-9]+|\+")
_SEAM = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|\+")
_WORD = re.compile(r"[A-Za-z]+")
_YEAR = re.compile(r"(?<!\d)(?:19(?=9)|20(?=[0-2]))(\d\d)(?![\dx])")
_SHORT_YEAR = re.compile(r"(?<=[A-Z])([0-2]\d)(?![\d.kK])")
_VERSION = re.compile(r"[ -]?(?:[vV](\d)(?:\.0)?|(\d)\.0|[vV]?(\d\.[1-9]))$")
_NOT_A_NAME = re.compile(r"[,;:|~%=?]|\bet al\b")
_SUFFIX = re.compile(
    r"(?:[-‐](?:[A-Z0-9][A-Za-z0-9]{0,15}|v\d)(?:\.\d)?"
    r"| (?:[vV]\d(?:\.\d)?|(?:199|20[0-2])\d)(?![\w.,)]\d|\)))+(?!\w)"
)
_DATASET_CUE = re.compile(r"[Dd]ata ?sets?|[Bb]enchmark|[Cc]orp(?:us|ora)|[Dd]atabase|test set")
_CAPITAL_BEFORE = re.compile(r"[A-Z][a-z]* $")
_CAPITAL_AFTER = re.compile(r" [A-Z][a-z]+")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n]\s*)$")
_GAPS = frozenset(" -‐‑–_\u00ad\u00a0")
_TYPE_ORDER: dict[EntityType, int] = {"metric": 0, "task": 1, "method": 2, "dataset": 3}

Found = tuple[int, int, Entry, bool]  # the last says whether a version follows the entry's name


class Dictionary:
    def __init__(
        self,
        entries: Sequence[Entry],
        common_words: frozenset[str],
    ) -> None:
        self._common_words = common_words
        self._forms: dict[str, list[tuple[str, Entry]]] = {}
        for entry in sorted(entries, key=lambda e: (not e.well_known, _TYPE_ORDER[e.type])):
            for form in _forms(entry):
                if len(squeezed := _squeeze(form)) > 1 and not squeezed.isdigit():
                    self._forms.setdefault(squeezed, []).append((form, entry))
        self._patterns = list(self._forms)
        self._automaton = AhoCorasick(self._patterns, implementation=Implementation.ContiguousNFA)

    def find(self, text: str) -> list[Found]:
        found: list[Found] = []
        for start, end, pattern in self._candidates(text):
            if found and start < found[-1][1]:
                continue
            for form, entry in self._forms[pattern]:
                stop = end + (form.endswith(")") and text[end : end + 1] == ")")
                named = entry.type in ("dataset", "method")
                suffix = _SUFFIX.match(text, stop) if named else None
                if self._fits(text, start, stop, form, entry):
                    if suffix and any(map(str.isupper, text[start:stop])):
                        found.append((start, suffix.end(), entry, True))
                    else:
                        found.append((start, stop, entry, False))
                    break
        return found

    def _candidates(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Matches from the start of a word to the end of one; leftmost first, then longest."""
        codes = np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32)
        lower = np.where((codes >= 65) & (codes <= 90), codes + 32, codes)
        kept = ((lower >= 97) & (lower <= 122)) | ((lower >= 48) & (lower <= 57)) | (lower == 43)
        places = np.flatnonzero(kept)
        squeezed = lower[places].astype(np.uint8).tobytes().decode()
        matches = self._automaton.find_matches_as_indexes(squeezed, overlapping=True)
        hits = np.fromiter(chain.from_iterable(matches), np.int64).reshape(-1, 3)
        starts, ends = places[hits[:, 1]], places[hits[:, 2] - 1] + 1
        in_word = np.pad(kept | ((codes >= 0xC0) & (codes < 0x500) & (codes != 0xD7)), 1)
        whole = np.flatnonzero(~in_word[starts] & ~in_word[ends + 1])
        order = whole[np.lexsort((-ends[whole], starts[whole]))]
        patterns = (self._patterns[index] for index in hits[order, 0].tolist())
        return zip(starts[order].tolist(), ends[order].tolist(), patterns, strict=True)

    def _fits(self, text: str, start: int, end: int, form: str, entry: Entry) -> bool:
        wording = text[start:end]
        if wording != form and not _same_seams(wording, form):
            return False
        if text[end : end + 1] == "." and text[end + 1 : end + 2].isdigit():
            return False
        if start > 1 and text[start - 1] in "-‐" and text[start - 2].isalnum():
            return False  # the tail of a longer name
        words = _WORD.findall(form)
        short = len(_squeeze(form)) <= (4 if form.isalpha() else 3)
        common = all(word.lower() in self._common_words for word in words)
        if form.isalpha() and form[1:] in (form[1:].lower(), form[1:].upper()):
            short |= not entry.well_known  # one plain word, which may be a town or a firm
        if not short and (not common or any(map(str.isdigit, form))):
            return True
        if entry.type != "dataset" and not short and len(words) > 1 and " " in form:
            return True  # a phrase, such as "batch normalization"
        if entry.type in ("task", "metric") and len(form) > 4:
            return entry.well_known
        if _PIECE.findall(wording) != _PIECE.findall(form):  # case now matters
            return False
        return self._meant(text, start, end, form, entry, common)

    def _meant(
        self, text: str, start: int, end: int, form: str, entry: Entry, common: bool
    ) -> bool:
        """Whether a short name or an ordinary word, rightly spelled, means the entry here."""
        ordinary = common and (form.istitle() or form.islower())
        before = text[max(start - 20, 0) : start]
        if ordinary and (_CAPITAL_BEFORE.search(before) or _CAPITAL_AFTER.match(text, end)):
            return False
        if entry.well_known and not (ordinary and _SENTENCE_START.search(before)):
            return True
        if entry.type == "dataset" and not form.islower():
            return bool(_DATASET_CUE.search(text, end, end + 16))
        # An obscure abbreviation counts just after its definition.
        defined = text[max(start - 100, 0) : start].rpartition("(")
        return defined[2] == "" and any(
            _squeeze(defined[0]).removesuffix("s").endswith(_squeeze(name).removesuffix("s"))
            for name in (entry.name, *entry.aliases)
            if len(name) > 2 * len(form)
        )


def _forms(entry: Entry) -> Iterator[str]:
    """The spellings to look for: each name, its other ways to write a version, and its plural."""
    if entry.type == "metric" and not entry.well_known:
        return  # most are some leaderboard's column heading, such as "Books" or "30%"
    if entry.type == "task" and not (entry.pwc_id or entry.ito_paths):
        return  # mostly keywords, such as "Deep Learning"
    for name in (entry.name, *entry.aliases):
        if _NOT_A_NAME.search(name):
            continue
        yield name
        if entry.type != "dataset":
            if name[-1].isalpha() and entry.type != "metric":
                yield name[:-1] if name.endswith("s") and " " in name else name + "s"
            if entry.type == "task" and "lling" in name:
                yield name.replace("lling", "ling")
        elif version := _VERSION.search(name):
            stem, number = name[: version.start()], version[version.lastindex or 0]
            numbers = [number] if "." in number else [number, f"{number}.0"]
            yield from (f"{stem} {mark}{number}" for mark in ("", "v") for number in numbers)
        elif _YEAR.search(name):
            yield _YEAR.sub(r"\1", name)
        elif _SHORT_YEAR.search(name):
            yield _SHORT_YEAR.sub(r"20\1", name)


def _squeeze(text: str) -> str:
    return "".join(_PIECE.findall(text)).lower()


@lru_cache(maxsize=1 << 14)
def _same_seams(wording: str, form: str) -> bool:
    """A dash may stand anywhere in a long name (`Ima-geNet`), a space only where its parts meet."""
    seams = set(accumulate(map(len, _SEAM.findall(form))))
    allowed = _GAPS | set(form)
    position, previous = 0, ""
    for character in wording:
        if _PIECE.match(character):
            position += 1
        elif (character not in allowed and character not in "'’") or (
            position not in seams
            and (max(seams) < 6 or (character == " " and previous not in "-‐\u00ad"))
        ):
            return False
        previous = character
    return re.findall(r"\d\.\d", wording) == re.findall(r"\d\.\d", form)
