"""Print LaTeXML's elements as plain text. They are told apart by class, as their tags vary."""

import re
import unicodedata

from lxml import etree

from kgbuild.read.cells import SOFT_GAP, close_gaps, decimals_meet, script, tidy

Element = etree._Element

_UNPRINTED_TAGS = frozenset(
    ["annotation", "annotation-xml", "script", "style", "svg", "button", "mphantom"]
)
_UNPRINTED = frozenset(
    [
        "ltx_note",
        "ltx_ERROR",
        "ltx_tag_item",
        "ltx_equation",
        "ltx_equationgroup",
        "ltx_phantom",
        "ltx_listing",
        "ltx_picture",
        "ltx_nodisplay",
        "ltx_author_notes",
        "ltx_ulem_sout",
        "notranslate",
        "sr-only",
    ]
)
_BLOCKS = frozenset(["ltx_td", "ltx_p", "ltx_bibblock", "ltx_item"])
_ALPHANUMERIC = re.compile(r"[^\W_]")


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def find_all(parent: Element, name: str) -> list[Element]:
    return [element for element in parent.iterfind(".//*[@class]") if name in classes(element)]


def is_printed(element: Element) -> bool:
    return element.tag not in _UNPRINTED_TAGS and _UNPRINTED.isdisjoint(classes(element))


def line(element: Element, skip: tuple[str, ...] = (), keep_marks: bool = True) -> str:
    writer = Writer(skip, keep_marks)
    writer.write(element)
    return writer.line()


class Writer:
    def __init__(self, skip: tuple[str, ...] = (), keep_marks: bool = True) -> None:
        self._skip = frozenset(skip)
        self._keep_marks = keep_marks  # in the text; otherwise they go to `marks`
        self._parts: list[str] = []
        self.bold: bool | None = None  # of the first letter or digit
        self.marks = ""
        self.citations: list[str] = []

    def line(self) -> str:
        return close_gaps(tidy("".join(self._parts)))

    def write(self, element: Element, bold: bool = False, in_maths: bool = False) -> None:
        tag, names = element.tag, classes(element)
        if not is_printed(element) or not self._skip.isdisjoint(names):
            return
        style = " ".join([*names, element.get("mathvariant", "")])
        bold = "bold" in style or (bold and "ltx_font_medium" not in names)
        if (target := element.get("href", "").partition("#")[2]).startswith("bib."):
            self.citations.append(target)
        if tag in ("sup", "sub"):
            self._script(element, tag == "sup")
        elif tag in ("msup", "msub", "msubsup") and len(element) > 1:
            self.write(element[0], bold, True)
            self._script(element[1], tag == "msup")
            for upper in list(element)[2:]:
                self._script(upper, True)
        else:
            self._content(element, bold, in_maths or tag == "math")

    def _content(self, element: Element, bold: bool, in_maths: bool) -> None:
        is_block = element.tag in ("br", "mspace") or not _BLOCKS.isdisjoint(classes(element))
        resized = "font-size" in element.get("style", "") or element.get("mathsize")
        self._parts.append(" " if is_block else SOFT_GAP if resized else "")
        # In a formula, line breaks are only the page's indentation.
        self._add(element.text, bold, in_maths and "\n" in (element.text or ""))
        for index, child in enumerate(element):
            if index and element.tag == "mfrac":
                self._parts.append("/")
            self.write(child, bold, in_maths)
            self._add(child.tail, bold, in_maths)
        if is_block:
            self._parts.append(" ")

    def _add(self, text: str | None, bold: bool, strip: bool) -> None:
        if text:
            if text[0].isdigit() and decimals_meet(self._parts, text):
                self._parts.append(" ")
            self._parts.append(text.strip() if strip else text)
            if self.bold is None and (first := _ALPHANUMERIC.search(text)):
                self.bold = bold or "BOLD" in unicodedata.name(first[0], "")

    def _script(self, element: Element, raised: bool) -> None:
        inner = Writer()
        if element.tag in ("sup", "sub"):
            inner._content(element, False, False)
        else:
            inner.write(element, in_maths=True)
        self.citations += inner.citations
        text, marks = script("".join(self._parts[-12:]), inner.line(), raised)
        self._parts.append(text + marks if self._keep_marks else text)
        self.marks += "" if self._keep_marks else marks
