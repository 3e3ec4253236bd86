"""Headings that name several scores at once: "PSNR/SSIM", "R@1/5/10", "F1@{10,25,50}"."""

import re

from kgbuild.names import vocabulary as words

_ALTERNATIVES = re.compile(r"(?<![\w@.&-])[\w@.&-]+(?: ?[/|] ?[\w@.&-]+)+")
# A slash that lists nothing: "w/o", a share of the labels ("1/8"), a patch size ("ViT-B/16").
_ONE_NAME = re.compile(r"(?i)\bw/(?:o\b| )|(?:^1|-[a-z])/(?:4|8|14|16|32)$")
_CUTOFFS = re.compile(r" ?@ ?[{(\[]?([\d.]+(?:, ?[\d.]+)+)[})\]]?")


def alternatives(text: str, count: int) -> list[str]:
    """The names that the text lists, if there are that many."""
    return _listed(text, count)[1]


def one_by_one(heading: str, count: int) -> list[str]:
    """The heading once for each of that many names in it, or else nothing."""
    before, names, after = _listed(heading, count)
    return [f"{before}{name}{after}" for name in names]


def _listed(text: str, count: int) -> tuple[str, list[str], str]:
    text = words.ARROW.sub("", re.sub(r" ?\((?:%|dB)\)", "", text))
    text = _CUTOFFS.sub(lambda cutoffs: "@" + cutoffs[1].replace(",", "/"), text)
    text = re.sub(r"(?<=[\w.]) \(([\w@.-]+)\)$", r"/\1", text) if "/" not in text else text
    for match in _ALTERNATIVES.finditer(text):
        names = re.split(r" ?[/|] ?", match[0].rstrip("."))
        if len(names) == count and not _ONE_NAME.search(match[0]):
            stem = re.sub(r"[\d.]+$", "", names[0])
            short = [stem != names[0] and re.fullmatch(r"[\d.]+|L", name) for name in names]
            after = text[match.end() :]
            kind = re.match(r"(?i) (?:acc|err)\w*", after)  # "Top-1/Top-5 error"
            tail = kind[0] if kind and names[0].lower().startswith("top") else ""
            names = [stem * bool(cut) + name + tail for name, cut in zip(names, short, strict=True)]
            return text[: match.start()], names, after[len(tail) :]
    return "", [], ""
