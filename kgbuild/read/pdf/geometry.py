"""What a page holds, and where.

Coordinates are points, with y growing downwards. Text that runs at an angle is measured in a frame
turned by that angle, so that one set of rules reads upright and sideways text alike.
"""

import math
from collections.abc import Iterable

from msgspec import Struct

from kgbuild.document import Box


class Rect(Struct, gc=False):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def x_overlap(self, other: "Rect") -> float:
        """The width that both cover; negative for the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def y_overlap(self, other: "Rect") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def holds(self, other: "Rect") -> bool:
        """Whether the other's centre is inside."""
        return self.top <= other.y <= self.bottom and self.left <= other.x <= self.right

    def turned(self, degrees: int) -> "Rect":
        """The bounds of this rectangle in the frame of text turned anticlockwise by `degrees`."""
        if not degrees:
            return self
        corners = [
            turn(x, y, degrees) for x in (self.left, self.right) for y in (self.top, self.bottom)
        ]
        xs, ys = zip(*corners, strict=True)
        return Rect(min(xs), min(ys), max(xs), max(ys))


class Word(Rect, gc=False):
    """Characters with no space between them, in one font and on one baseline."""

    text: str
    base: float
    size: float
    bold: bool
    angle: int
    order: int  # where the file draws it, which for most producers is the order of writing
    spaced: bool  # a space or a line break comes before it
    included: bool  # it belongs to an included drawing, such as a plot


class Page(Struct):
    number: int
    width: float  # before `rotation`
    height: float
    rotation: int  # how far a viewer turns the page, clockwise
    words: list[Word]
    rules: list[Rect]  # thin horizontal and vertical strokes
    pictures: list[Rect]  # images, included drawings and curves
    links: list[tuple[Rect, str]] = []  # annotations that lead to the web

    @property
    def area(self) -> float:
        return self.width * self.height

    def box(self, rect: Rect, angle: int) -> Box:
        """Where a rectangle from the frame at `angle` is on the page as displayed."""
        shown = rect.turned(self.rotation - angle)
        paper = Rect(0, 0, self.width, self.height).turned(self.rotation)
        return Box(
            self.number,
            round(shown.left - paper.left, 1),
            round(shown.top - paper.top, 1),
            round(shown.right - paper.left, 1),
            round(shown.bottom - paper.top, 1),
        )


def turn(x: float, y: float, degrees: int) -> tuple[float, float]:
    radians = math.radians(degrees)
    cos, sin = math.cos(radians), math.sin(radians)
    return x * cos - y * sin, x * sin + y * cos


def bounds(rects: Iterable[Rect]) -> Rect:
    rects = list(rects)
    return Rect(
        min([rect.left for rect in rects]),
        min([rect.top for rect in rects]),
        max([rect.right for rect in rects]),
        max([rect.bottom for rect in rects]),
    )
