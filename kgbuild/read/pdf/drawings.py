"""The rules and pictures of a page."""

from collections.abc import Callable, Iterator
from ctypes import byref, c_float, c_int, c_void_p
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import PdfMatrix, raw

from kgbuild.read.pdf import native
from kgbuild.read.pdf.geometry import Rect

_RULE_THICKNESS = 3.2
_MAX_OBJECTS = 20_000  # a page with more is a plot; its first objects are enough to place it
_MAX_FORM_OBJECTS = 4_000
_MAX_FORM_DEPTH = 3
_MAX_SEGMENTS = 400


class Drawings(NamedTuple):
    rules: list[Rect]
    pictures: list[Rect]
    own_text: dict[int, int]  # the text objects outside included drawings: address and index


def read_drawings(page: pypdfium2.PdfPage, left: float, top: float, *, thorough: bool) -> Drawings:
    """`thorough` also looks for rules inside included drawings."""
    reader = _DrawingReader(_MAX_FORM_DEPTH if thorough else 0)
    count = raw.FPDFPage_CountObjects(page.raw)
    reader.read(native.page_object, page.raw, count, PdfMatrix(1, 0, 0, -1, -left, top), 0)
    return Drawings(reader.rules, reader.pictures, reader.own_text)


class _DrawingReader:
    def __init__(self, max_depth: int) -> None:
        self.max_depth = max_depth
        self.budget = _MAX_OBJECTS
        self.rules: list[Rect] = []
        self.pictures: list[Rect] = []
        self.own_text: dict[int, int] = {}
        self.values = [c_float() for _ in range(4)]
        self.pointers = [byref(value) for value in self.values]

    def read(
        self, child: Callable[..., int], parent: Any, count: int, to_page: PdfMatrix, depth: int
    ) -> None:
        for index in range(count):
            address = child(parent, index)
            item = c_void_p(address)
            kind = native.object_type(item)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                if not depth:
                    self.own_text[address] = index
                continue
            self.budget -= 1
            if self.budget < 0 or not native.object_bounds(item, *self.pointers):
                continue
            rect = Rect(*to_page.on_rect(*[value.value for value in self.values]))
            if not rect.width + rect.height < 1e5:
                continue
            if min(rect.width, rect.height) <= _RULE_THICKNESS:
                if max(rect.width, rect.height) > _RULE_THICKNESS:
                    self.rules.append(rect)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._read_path(item, rect, to_page)
            else:
                self.pictures.append(rect)
                if kind == raw.FPDF_PAGEOBJ_FORM and depth < self.max_depth:
                    size = native.form_size(item)
                    if size <= min(_MAX_FORM_OBJECTS, self.budget - _MAX_OBJECTS // 2):
                        inner = _matrix(item).multiply(to_page)
                        self.read(native.form_object, item, size, inner, depth + 1)

    def _read_path(self, path: c_void_p, rect: Rect, to_page: PdfMatrix) -> None:
        """A stroked frame or grid gives rules, a shaded cell nothing, and a curve a picture."""
        size = native.path_size(path)
        fill, stroke = c_int(), c_int()
        native.path_mode(path, byref(fill), byref(stroke))
        if not stroke.value and size <= 5:
            return
        if size > _MAX_SEGMENTS or max(rect.width, rect.height) < 15:
            self.pictures.append(rect)
            return
        edges = []
        for edge in self._edges(path, size, _matrix(path).multiply(to_page)):
            if edge is None or min(edge.width, edge.height) > 0.5:
                self.pictures.append(rect)
                return
            edges.append(edge)
        self.rules += [edge for edge in edges if edge.width + edge.height > _RULE_THICKNESS]

    def _edges(self, path: c_void_p, size: int, to_page: PdfMatrix) -> Iterator[Rect | None]:
        """The bounds of each straight segment, and None for a curved one."""
        x0 = y0 = 0.0
        for index in range(size):
            segment = c_void_p(native.path_segment(path, index))
            native.segment_point(segment, *self.pointers[:2])
            x, y = to_page.on_point(self.values[0].value, self.values[1].value)
            kind = native.segment_type(segment)
            if kind == raw.FPDF_SEGMENT_LINETO:
                yield Rect(min(x, x0), min(y, y0), max(x, x0), max(y, y0))
            elif kind != raw.FPDF_SEGMENT_MOVETO:
                yield None
            x0, y0 = x, y


def _matrix(item: c_void_p) -> PdfMatrix:
    values = (c_float * 6)()
    native.object_matrix(item, values)
    return PdfMatrix(*values)
