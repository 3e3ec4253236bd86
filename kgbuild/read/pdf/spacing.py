"""Words set with space between their letters, as headings are in some styles."""

import re
from itertools import pairwise
from statistics import median

from msgspec.structs import replace

from kgbuild.read.pdf.lines import Line

# A kerned pair stays together: "2 R E L AT E D W O R K".
_SPACED = re.compile(r"(?:[\dIVX][\d.]* )?(?:[^\W\d_]{1,3}[-:,]? |[-:&] ){4,}[^\W\d_]{1,3}[.:]?")


def close_letter_spacing(line: Line) -> None:
    """Join the letters of such a line. Only the wider gaps between them part its words."""
    if not _SPACED.fullmatch(line.text):
        return
    pieces = line.text.split()
    gaps = [after.left - before.right for before, after in pairwise(line.words)]
    if 2 * sum(len(piece) == 1 for piece in pieces) <= len(pieces) or not gaps:
        return
    usual = median(gaps)
    if usual > 0.6 * line.size:  # a row of labels
        return
    words = line.words[:1]
    for word, gap in zip(line.words[1:], gaps, strict=True):
        if gap > usual + 0.15 * line.size or words[-1].text[-1] in "0123456789.":
            words.append(word)
        else:
            words[-1] = replace(words[-1], text=words[-1].text + word.text, right=word.right)
    line.words, line.text = words, " ".join(word.text for word in words)
