"""Whether the authors ran another's method themselves."""

import re

from kgbuild.document import Cell
from kgbuild.names import vocabulary
from kgbuild.names.text import sentences

_ALL_RERUN = re.compile(
    r"(?i)\b(?:all|every|the) (?:\w+ ){0,2}(?:baselines|methods|models|results|benchmarks"
    r"|numbers)\b"
    r".{0,40}\b(?:re-?(?:produced|implemented|run|trained|evaluated)|our own (?:evalu|implem))"
    r"|^[^.]{0,40}\bre-?(?:evaluation|implementation|production)s?\b"
    r"|\bwe re-?(?:produce|implement|run|ran|train|evaluate)\w* (?:all|the baselines)"
)
_SPEAKS_OF_RERUNS = re.compile(r"(?i)\bre-?(?:pro|imp|r[au]n|tra|eva)|our own")
_MARKED_BY = r"(?:[Mm]arked|[Dd]enoted|[Ii]ndicated) (?:by|with) [(“\"']?"
_STARS = str.maketrans("∗⋆", "**")


class Reruns:
    def __init__(self, caption: str, nearby: str) -> None:
        self._caption = caption.translate(_STARS)
        texts = "\n".join(filter(_SPEAKS_OF_RERUNS.search, (self._caption, nearby)))
        self._all = any(
            _ALL_RERUN.search(text) and not re.search(r"[*∗⋆†‡]|marked", text)
            for _, text in sentences(texts)
        )

    def holds_for(self, headings: list[Cell]) -> bool:
        """`headings` are those on the method's side of the table."""
        said = " ".join(f"{cell.text} {self.footnote(cell.marks)}" for cell in headings)
        rerun = vocabulary.REPRODUCED.search(said) or re.search(r"(?i)\(ours\)", said)
        return bool(rerun or (self._all and not re.search(r"(?i)\b(?:reported|published)\b", said)))

    def footnote(self, marks: str) -> str:
        """What the caption or the notes say about these marks."""
        said = []
        for mark in dict.fromkeys(marks.translate(_STARS)):
            if not mark.isalnum() and mark not in " ,":
                said += re.findall(rf"{re.escape(mark)}(?:[^.;*†‡§¶]|\.(?! [A-Z]))*", self._caption)
                ending = re.compile(rf"{_MARKED_BY}{re.escape(mark)}\W*$")
                said += [text for _, text in sentences(self._caption) if ending.search(text)]
        return " ".join(said)
