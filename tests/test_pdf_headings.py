"""Which columns and rows the headings and labels of a PDF's tables stand for."""

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth
from test_pdf import HEIGHT, PROSE, ROMAN, SCORES, Paper, texts

from kgbuild.read.pdf import read_pdf

XS = (100, 220, 280, 340, 400)


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path)


def frame(paper, *ys, left=95, right=430):
    """Rules at the given heights, and a caption under the last."""
    for y in ys:
        paper.rule(left, right, y)
    paper.text(left, ys[-1] + 16, "Table 1: Test scores.")


def wall(paper, x, top, bottom):
    paper.canvas.line(x, HEIGHT - top, x, HEIGHT - bottom)


def scores(paper, y, xs=XS):
    for index, name in enumerate(["Fern", "Moss", "Reed"]):
        paper.row(y + 12 * index, xs, [name, *(f"7{index}.{col}" for col in range(1, len(xs)))])


def grid(paper):
    (table,) = paper.read().tables
    return texts(table)


def test_a_row_of_headings_at_the_top_of_several_pages_is_no_running_head(paper):
    for first, second in (("News", "Web"), ("Law", "Chat"), ("Code", "Maths")):
        paper.text(100, 30, "Tiny Taggers")
        paper.row(75, (100, 250, 370), ["Model", first, second])
        paper.row(87, XS, ["", "top@1", "top@5", "top@1", "top@5"])
        scores(paper, 105)
        frame(paper, 64, 93, 135)
        paper.lines(100, 200, [PROSE] * 3)
        paper.canvas.showPage()
    document = paper.read()
    assert [texts(table)[1][1:] for table in document.tables] == [["top@1", "top@5"] * 2] * 3
    assert "Tiny Taggers" not in document.sections[-1].text


def test_close_headings_are_parted_where_each_stands_over_its_own(paper):
    names, xs, left = ["Fernhill", "Mossland", "Reedbank"], [100], 200
    for name in names:
        width = stringWidth(name, ROMAN, 10)
        xs.append(left + width / 2)
        left += width + 4
    paper.row(112, xs, ["Task", *names])
    paper.row(124, xs, ["", "mini", "V3", "R1"])
    scores(paper, 142, xs)
    frame(paper, 100, 130, 172, right=330)
    assert grid(paper)[:2] == [["Task", *names], ["", "mini", "V3", "R1"]]


def test_a_heading_of_two_words_over_two_columns_stays_whole(paper):
    xs = (100, 220, 250)
    paper.row(112, (100, 235), ["Model", "Held Out"])
    paper.row(124, xs, ["", "EM", "F1"])
    scores(paper, 142, xs)
    frame(paper, 100, 130, 172, right=270)
    assert grid(paper)[0] == ["Model", "Held Out", "Held Out"]


def test_a_metric_under_two_headings_stays_whole(paper):
    xs = (100, 220, 255, 320, 380)
    paper.row(112, xs, ["Model", "Law", "Web", "News", "Chat"])
    paper.row(124, (237.5, 320, 380), ["", "F1", "F1"])
    paper.text(237.5, 124, "Exact Match", align=0.5)
    scores(paper, 142, xs)
    frame(paper, 100, 130, 172)
    assert grid(paper)[1] == ["", "Exact Match", "Exact Match", "F1", "F1"]


def test_a_heading_of_two_lines_does_not_rise_through_a_rule(paper):
    xs = (100, 200, 250, 300, 350, 400, 450)
    paper.text(100, 121, "Model")
    paper.row(109, (100, 250, 400), ["", "News", "Web"])
    for x in (200, 350):
        for dx, y, text in ((0, 127, "AUC"), (50, 121, "search"), (50, 133, "cost")):
            paper.text(x + dx, y, text, align=0.5)
        paper.text(x + 100, 127, "Gain", align=0.5)
    scores(paper, 148, xs)
    frame(paper, 98, 137, 178, right=475)
    paper.rule(175, 475, 112.5)
    for x in (175, 325):
        wall(paper, x, 98, 178)
    rows = grid(paper)
    assert rows[0][1:] == ["News"] * 3 + ["Web"] * 3
    assert rows[1][1:] == ["AUC", "search cost", "Gain"] * 2


def test_a_first_column_of_scores_comes_under_a_heading(paper):
    xs = (120, 170, 220, 280, 330)
    for y, row in ((124, ["Law", "Web", "News", "Chat", "Code"]), (142, ["0.91"] * 5)):
        if y == 124:
            paper.row(112, (100, 170, 305), ["", "Seen", "Unseen"])
        paper.row(y, (0, *xs), ["", *row])
    frame(paper, 100, 130, 148, right=355)
    wall(paper, 250, 100, 148)
    assert grid(paper)[0] == ["Seen"] * 3 + ["Unseen"] * 2


def test_upright_headings_that_stand_clear_of_their_rule(paper):
    names = ["News", "Web", "Law", "Chat"]
    for x, name in zip(XS[1:], names, strict=True):
        paper.text(x + 3, 122, name, angle=90)
    scores(paper, 142)
    frame(paper, 90, 130, 172)
    assert grid(paper)[0] == ["", *names]


def test_a_year_in_a_groups_title_is_no_cell(paper):
    xs = (100, 200, 230, 260, 290)
    paper.row(112, xs, ["Model", "P", "R", "F1", "EM"])
    paper.text(200, 130, "Entries on the board as of July 25, 2019", align=0.5)
    scores(paper, 142, xs)
    frame(paper, 100, 118, 172, right=305)
    assert grid(paper)[1] == ["Entries on the board as of July 25, 2019"] * 5


def labelled(paper, labels, ys, rules=()):
    """The first column as read, of a table with rows at `ys` and a label in some of them."""
    xs = (100, 230, 300)
    paper.row(112, xs, ["Data", "Model", "F1"])
    for index, y in enumerate(ys):
        paper.row(y, xs, [labels.get(index, ""), f"Net{index}", f"7{index}.5"])
    frame(paper, 100, 118, *rules, ys[-1] + 6, right=330)
    return [row[0] for row in grid(paper)[1:]]


@pytest.mark.parametrize(("at", "space"), [(1, 5), (1, 0), (0, 5), (2, 5)])
def test_labels_of_groups_with_no_rule_between_them(paper, at, space):
    ys = [130 + 12 * row + space * (row > 2) for row in range(6)]
    assert labelled(paper, {at: "News", at + 3: "Web"}, ys) == ["News"] * 3 + ["Web"] * 3


def test_labels_on_their_first_rows_are_not_taken_for_centred(paper):
    assert labelled(paper, {0: "News", 2: "Web"}, [130, 142, 154, 166])[1] != "Web"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({1: "Web", 2: "pages"}, ["Web pages"] * 4),
        ({0: "Web", 1: "(filtered)"}, ["Web (filtered)"] * 4),
        ({0: "Web", 1: "Chat"}, ["Web", "Chat", "", ""]),
        ({1: "Web", 2: "0.9B words"}, ["", "Web", "0.9B words", ""]),
    ],
)
def test_a_label_of_two_lines(paper, labels, expected):
    ys = [130, 142, 154, 166, 184, 196]
    assert labelled(paper, labels | {4: "News"}, ys, rules=[172]) == [*expected, "News", "News"]


def test_a_vertical_rule_parts_two_columns_of_labels(paper):
    xs = (100, 240, 300)
    paper.row(112, xs, ["", "Steps", "MSE"])
    for row in range(6):
        y = 130 + 14 * row
        if row == 0:
            paper.text(100, 165, "Weather")
        if row % 3 == 0:
            paper.text(160, y + 14, "Tuned" if row else "Plain")
        paper.row(y, xs, ["", f"{96 * (row % 3 + 1)}", f"0.{row}1"])
    frame(paper, 100, 118, 206, right=330)
    paper.rule(150, 330, 162)
    wall(paper, 150, 118, 206)
    labels = [row[:2] for row in grid(paper)[1:]]
    assert labels == [["Weather", "Plain"]] * 3 + [["Weather", "Tuned"]] * 3


def test_columns_of_text_between_a_table_and_a_footers_rule_are_not_rows(paper):
    paper.table(560, SCORES, xs=(55, 300, 550))
    for x in (50, 325):
        paper.lines(x, 650, [PROSE] * 5)
    paper.rule(50, 580, 710)
    assert grid(paper) == SCORES


def test_the_legend_of_a_plot_does_not_share_a_tables_caption(paper):
    paper.table(100, SCORES)
    paper.canvas.rect(120, HEIGHT - 215, 200, 30)
    for y, names in ((197, ["Fern", "Moss"]), (209, ["Reed", "Sedge"])):
        for x, name in zip((150, 250), names, strict=True):
            paper.canvas.circle(x - 10, HEIGHT - y + 3, 3)
            paper.text(x, y, name)
    assert grid(paper) == SCORES


def test_a_table_with_no_caption_is_read_but_authors_and_equations_are_not(paper):
    paper.rule(95, 430, 60)
    paper.row(75, (100, 260, 380), ["Ada Quill", "Bo Reed", "Cy Sedge"])
    paper.row(87, (100, 260, 380), ["Room 1.2", "Room 3.4", "Room 5.6"])
    paper.rule(95, 430, 95)
    paper.lines(100, 130, [PROSE] * 3)
    paper.row(190, (200, 270, 420), ["loss =", "0.5 a + 0.1 b", "(1)"])
    paper.rule(240, 300, 194)
    paper.text(270, 205, "2.0 n", align=0.5)
    paper.lines(100, 240, [PROSE] * 3)
    paper.table(300, SCORES, caption="")
    (table,) = paper.read().tables
    assert (table.number, texts(table)) == ("", SCORES)


def with_unmapped_signs(paper, code):
    """Make the font say that its minus, underscore and plus-or-minus are the given character."""
    paper.canvas.save()
    data = paper.path.read_bytes()
    for sign in (b"2212", b"005F", b"00B1"):
        data = data.replace(b"> <%s>" % sign, b"> <%s>" % code)
    paper.path.write_bytes(data)
    return read_pdf(paper.path)


@pytest.mark.parametrize("angle", [0, 90])
@pytest.mark.parametrize("code", [b"0003", b"000B", b"0080", b"F02D", b"FFFD"])
def test_a_minus_that_maps_to_no_character_is_known_by_its_shape(tmp_path, code, angle):
    paper = Paper(tmp_path, pageCompression=0)
    if angle:
        paper.canvas.translate(HEIGHT, 0)
        paper.canvas.rotate(angle)
    paper.row(312, XS[:2], ["Model", "Score"])
    for y, name, score in ((330, "Fern", "−20.7"), (342, "Moss", "_3.4"), (354, "Reed", "±1.5")):
        paper.text(100, y, name)
        paper.text(210, y, score, font="Vera")
    frame(paper, 300, 318, 360, right=250)
    (table,) = with_unmapped_signs(paper, code).tables
    fern, moss, reed = (row[1] for row in texts(table)[1:])
    assert fern == "−20.7"
    assert "−" not in moss + reed


def long_table(paper, repeats_header):
    """Three pages of rows, whose text ends at three quarters of the page's height."""
    xs, rows = (100, 260, 320), [SCORES[0]]
    paper.lines(100, 60, [PROSE] * 2)
    paper.text(100, 96, "Table 1: Test scores.")
    for page, names in enumerate(("Fern", "Moss", "Reed")):
        if repeats_header or not page:
            paper.row(118, xs, SCORES[0])
            for y in (106, 123):
                paper.rule(95, 350, y)
        for index in range(38):
            rows.append([f"{names}Net {index}", f"{index}.{page}", f"{index}.5"])
            paper.row(135 + 12 * index, xs, rows[-1])
        if repeats_header or page == 2:
            paper.rule(95, 350, 584)
        if repeats_header and page < 2:
            paper.text(345, 595, "Continued on next page", align=1)
            paper.rule(95, 350, 600)
        paper.text(306, 630, str(page + 1))
        paper.canvas.showPage()
    return rows


@pytest.mark.parametrize("repeats_header", [False, True])
def test_a_long_table_on_pages_with_wide_margins_is_one(paper, repeats_header):
    rows = long_table(paper, repeats_header)
    assert grid(paper) == rows


def test_a_table_with_text_under_it_does_not_go_on_over_the_page(paper):
    paper.table(500, SCORES)
    paper.lines(100, 600, [PROSE] * 3)
    paper.canvas.showPage()
    paper.table(60, SCORES, caption="")
    assert [texts(table) for table in paper.read().tables] == [SCORES, SCORES]


@pytest.mark.parametrize(
    ("upper", "lower", "expected"),
    [
        (["Fern-2-", "Moss"], ["Large", "V3"], [["Fern-2-Large", "Moss V3"]] * 2),
        (["News", "Web"], ["F1", "EM"], [["News", "Web"], ["F1", "EM"]]),
    ],
)
def test_two_rows_of_headings_are_joined_if_one_runs_on(paper, upper, lower, expected):
    paper.row(112, XS[:3], ["Task", *upper])
    paper.row(124, XS[:3], ["", *lower])
    scores(paper, 142, XS[:3])
    frame(paper, 100, 130, 172, right=310)
    assert [row[1:] for row in grid(paper)[:2]] == expected


@pytest.mark.parametrize("angle", [0, 90])
def test_group_labels_keep_their_column_above_a_row_that_crosses_it(paper, angle):
    xs, expected = (140, 230, 300), []
    paper.row(112, xs, ["Steps", "MSE", "MAE"])
    for top, name in ((130, "News"), (182, "Web"), (234, "Law")):
        paper.text(107 if angle else 100, top + (27 if angle else 18), name, angle=angle)
        for row, steps in enumerate(["96", "192", "336", "720"]):
            paper.row(top + 12 * row, xs, [steps, "0.31", "0.42"])
            expected.append([name, steps])
    paper.row(286, (102, 230, 300), ["Average of all", "0.31", "0.42"])
    frame(paper, 100, 118, 171, 223, 275, 292, right=330)
    assert [row[:2] for row in grid(paper)[1:]] == [*expected, ["Average of all"] * 2]


def test_pairs_whose_slashes_line_up_are_one_cell_and_a_lone_slash_is_another(paper):
    paper.row(112, (100, 220, 275, 300), ["Model", "dev / test", "F1", "EM"])
    for y, first in ((130, "-"), (142, "-"), (154, "45.5")):
        paper.text(100, y, "Fern")
        paper.text(207, y, first, align=0.5)
        paper.text(219, y, "/ 69.1")
        paper.row(y, (0, 275, 300), ["", "/", "70.2"])
    frame(paper, 100, 118, 160, right=320)
    assert grid(paper)[:2] == [
        ["Model", "dev / test", "F1", "EM"],
        ["Fern", "- / 69.1", "/", "70.2"],
    ]


def test_a_row_of_half_empty_pairs_is_no_header(paper):
    xs = XS[:3]
    paper.row(112, xs, ["Model", "News", "Web"])
    paper.text(200, 130, "Closed models", align=0.5)
    paper.row(142, xs, ["Sedge", "- / 69.1", "- / 52.5"])
    scores(paper, 160, xs)
    frame(paper, 100, 118, 148, 190, right=310)
    assert grid(paper)[1] == ["Closed models"] * 3
