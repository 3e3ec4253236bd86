"""Which caption belongs to which block. A caption may stand above, below or beside its table."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from kgbuild.read.pdf.captions import Caption
from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.lines import Line
from kgbuild.read.pdf.tables.blocks import Block

_REACH = 90  # points: room for a sub-caption or notes between a table and its caption
_SIBLING_REACH = 55
_MAX_SEARCH = 6  # captions on one page whose choices are weighed together

_Option = tuple[float, Block | None]


def pair_captions(
    captions: Sequence[Caption], blocks: Sequence[Block], paragraphs: Sequence[Rect]
) -> dict[Block, Caption]:
    """The caption of each block that has one. Sub-tables share theirs."""
    barriers = [*captions, *paragraphs]
    tables = [caption for caption in captions if caption.kind == "table"]
    paired: dict[Block, Caption] = {}
    for start in range(0, len(tables), _MAX_SEARCH):
        batch = tables[start : start + _MAX_SEARCH]
        free = [block for block in blocks if block not in paired]
        choices = product(*(_options(caption, free, barriers) for caption in batch))
        for caption, (_, block) in zip(batch, min(choices, key=_total_cost), strict=True):
            if block:
                paired[block] = caption
    _add_siblings(paired, blocks, captions, barriers)
    return paired


def _options(caption: Caption, blocks: Sequence[Block], barriers: Sequence[Rect]) -> list[_Option]:
    """The best block on each side, and none at all."""
    sides: dict[str, _Option] = {"none": (200, None)}
    for block in blocks:
        if block.x_overlap(caption) > 5:
            side = "above" if block.y < caption.y else "below"
            cost = abs(block.y_overlap(caption))
            if cost > _REACH or _is_blocked(block, caption, barriers):
                continue
            cost += 10 * (1 - block.x_overlap(caption) / min(block.width, caption.width))
        elif block.framed and block.y_overlap(caption) > 0 and block.x_overlap(caption) > -40:
            side, cost = "beside", 100
        elif block.ruled and -25 < block.y_overlap(caption) < 3:
            side, cost = "askew", 130  # a centred caption with a narrow table at the margin
        else:
            continue
        cost += (0 if block.framed else 15 if block.ruled else 40) + 30 * block.included
        if side not in sides or cost < sides[side][0]:
            sides[side] = (cost, block)
    return list(sides.values())


def _total_cost(choice: tuple[_Option, ...]) -> float:
    blocks = [block for _, block in choice if block]
    return sum(cost for cost, _ in choice) + 1000 * (len(blocks) - len(set(blocks)))


def _is_blocked(first: Rect, second: Rect, barriers: Sequence[Rect]) -> bool:
    """Whether a caption or a paragraph lies between two things, one above the other."""
    top, bottom = min(first.bottom, second.bottom), max(first.top, second.top)
    return any(
        top < barrier.y < bottom and barrier.x_overlap(first) > 0 and barrier.x_overlap(second) > 0
        for barrier in barriers
    )


def _add_siblings(
    paired: dict[Block, Caption],
    blocks: Sequence[Block],
    captions: Sequence[Caption],
    barriers: Sequence[Rect],
) -> None:
    figures = [caption for caption in captions if caption.kind != "table"]
    queue = list(paired)
    while queue:
        known = queue.pop(0)
        caption = paired[known]
        for block in blocks:
            if block in paired or not block.ruled or block.framed < known.framed:
                continue
            if (block.y < caption.y) != (known.y < caption.y) or block.included != known.included:
                continue
            shares_caption = block.x_overlap(caption) > 5
            if block.y_overlap(known) > 0:
                near = shares_caption or block.x_overlap(known) > -15
            else:
                near = (
                    block.x_overlap(known) > 0
                    and block.y_overlap(known) > -_SIBLING_REACH
                    and not _is_blocked(block, known, barriers)
                )
            in_figure = any(
                figure.x_overlap(block) > 0
                and 0 < figure.top - block.bottom < min(30, abs(block.y_overlap(caption)))
                for figure in figures
            )
            if near and not in_figure:
                paired[block] = caption
                queue.append(block)


def figure_caption(block: Block, captions: Sequence[Caption]) -> Caption | None:
    """The caption under a table that its authors call a figure."""
    for caption in captions:
        is_under = caption.x_overlap(block) > 0 and -2 < caption.top - block.bottom < 25
        if is_under and caption.kind != "table":
            return replace(caption, number="")
    return None


def pair_subcaptions(
    subcaptions: Sequence[list[Line]], blocks: Sequence[Block]
) -> dict[Block, list[Line]]:
    """Sub-captions stand all above or all below their tables: the side that pairs more of them."""
    above: dict[Block, list[Line]] = {}
    below: dict[Block, list[Line]] = {}
    for own in subcaptions:
        box = bounds(own)
        for block in blocks:
            is_aligned = box.x_overlap(block) > 0.5 * min(box.width, block.width)
            if is_aligned and -25 < box.y_overlap(block) < 2:
                (above if box.y < block.y else below)[block] = own
    return max(below, above, key=len)
