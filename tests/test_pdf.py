"""The PDF reader, on papers typeset here with reportlab."""

import random
from itertools import pairwise
from pathlib import Path

import pypdfium2
import pytest
import reportlab
from PIL import Image
from reportlab.lib import pdfencrypt
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from kgbuild.errors import ReadError
from kgbuild.read.pdf import pages, read_pdf

WIDTH, HEIGHT = 612, 792
ROMAN, BOLD = "Times-Roman", "Times-Bold"
PROSE = "the tagger reads each word in turn and then gives it one label"
pdfmetrics.registerFont(TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))


class Paper:
    """A canvas whose y runs down from the top of the page, as boxes do."""

    def __init__(self, folder, **options):
        self.path = folder / "paper.pdf"
        self.canvas = Canvas(str(self.path), pagesize=(WIDTH, HEIGHT), **options)

    def text(self, x, y, text, size=10, font=ROMAN, align=0.0, angle=0):
        """`align` is 0 for text that starts at x, 0.5 for centred text and 1 for text that ends."""
        width = pdfmetrics.stringWidth(text, font, size)
        self.canvas.saveState()
        self.canvas.translate(x, HEIGHT - y)
        self.canvas.rotate(angle)
        self.canvas.setFont(font, size)
        self.canvas.drawString(-align * width, 0, text)
        self.canvas.restoreState()
        return x + (1 - align) * width

    def lines(self, x, y, lines, size=10):
        for index, line in enumerate(lines):
            self.text(x, y + 1.2 * size * index, line, size)

    def rule(self, left, right, y):
        self.canvas.setLineWidth(0.5)
        self.canvas.line(left, HEIGHT - y, right, HEIGHT - y)

    def row(self, y, xs, texts):
        for index, (x, text) in enumerate(zip(xs, texts, strict=True)):
            self.text(x, y, text, align=0.5 if index else 0)

    def table(self, y, rows, xs=(100, 260, 320), caption="Table 1: Test scores."):
        """A caption, and under it a table with three rules."""
        if caption:
            self.text(xs[0], y, caption)
        for index, row in enumerate(rows):
            self.row(y + 22 + 13 * index + 4 * bool(index), xs, row)
        for offset in (10, 27, 18 + 13 * len(rows)):
            self.rule(xs[0] - 5, xs[-1] + 30, y + offset)

    def read(self):
        self.canvas.save()
        return read_pdf(self.path)


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path)


def texts(table):
    return [[cell.text if cell else "" for cell in row] for row in table.grid()]


SCORES = [["Model", "P", "F1"], ["FernNet", "90.1", "91.2"], ["MossNet", "92.3", "93.4"]]


def test_front_matter(paper):
    paper.text(30, 520, "arXiv:2104.01234v3 [cs.CL] 2 Mar 2022", 20, angle=90)
    paper.text(306, 90, "Tiny Taggers: A Study of", 17, BOLD, 0.5)
    paper.text(306, 110, "Very Small Networks", 17, BOLD, 0.5)
    for x, name in ((150, "Ada B. Quill"), (380, "Émile van Rook")):
        paper.text(paper.text(x, 140, name, 12), 136, "1", 8)
        paper.text(x, 154, "Fernhill University", 12)
    paper.text(306, 190, "Abstract", 12, BOLD, 0.5)
    paper.lines(100, 210, [PROSE, "as in arXiv:1801.00001, whose data are at doi:10.5555/other."])
    paper.text(100, 740, "https://doi.org/10.5555/Tags.2022.7", 8)
    document = paper.read()
    assert document.title == "Tiny Taggers: A Study of Very Small Networks"
    assert document.authors == ["Ada B. Quill", "Émile van Rook"]
    assert (document.arxiv_id, document.version, document.year) == ("2104.01234", 3, 2021)
    assert document.doi == "10.5555/tags.2022.7"
    assert document.sections[0].kind == "abstract"
    assert document.sections[0].text.startswith(PROSE)


def test_identifiers_that_a_paper_only_cites_are_not_its_own(paper):
    paper.text(306, 90, "Tiny Taggers", 17, BOLD, 0.5)
    paper.lines(100, 210, [PROSE, PROSE, "see arXiv:1801.00001 and the data at doi:10.5555/other."])
    paper.text(100, 730, "Code: https://doi.org/10.5281/zenodo.123", 8)
    paper.text(100, 740, "https://doi.org/10.1145/nnnnnnn.nnnnnnn", 8)
    document = paper.read()
    assert (document.arxiv_id, document.doi) == (None, None)


def test_the_imprint_gives_the_year_and_is_not_text(paper):
    paper.text(100, 100, "1  Introduction", 12, BOLD)
    paper.lines(100, 120, [PROSE] * 3)
    paper.lines(100, 740, ["Proceedings of the Meeting on Tags, pages 1–9", "May 2, 2018."], 8)
    document = paper.read()
    assert document.year == 2018
    assert document.sections[0].text == " ".join([PROSE] * 3)


@pytest.mark.parametrize(
    ("imprint", "year", "doi"),
    [
        ("c Fern Publishing 2016 DOI: 10.5555/978-3-000-00000-1 4", 2016, "1_4"),
        ("In: TAG, pp. 4–5, 2016. https://doi.org/10.5555/978-3-000-00000-1_12", 2016, "1_12"),
        ("DOI: 10.5555/978-3-000-00000-1", None, None),  # the whole book's
        ("TAG’13, Oct. 27, Fernhill.", 2013, None),
        ("Proceedings of the Ninth Meeting on Tags (TAG-19)", 2019, None),
        ("Trained on (CIFAR-10)", None, None),
    ],
)
def test_a_publishers_imprint(paper, imprint, year, doi):
    paper.text(306, 90, "Tiny Taggers", 17, BOLD, 0.5)
    paper.lines(100, 210, [PROSE] * 3)
    paper.text(100, 740, imprint, 7)
    document = paper.read()
    assert (document.year, document.doi) == (year, doi and f"10.5555/978-3-000-00000-{doi}")


def test_an_affiliation_does_not_set_the_gutter(paper):
    paper.text(288, 100, "Language Group, Fernhill University, Mossland")
    paper.lines(313, 200, [f"right {PROSE}"[:56]] * 20)
    for row in range(20):
        paper.text(299, 200 + 12 * row, f"left {PROSE}"[:56], align=1)
    text = " ".join(section.text for section in paper.read().sections)
    assert text.rindex("left") < text.index("right")


def test_the_upright_labels_of_a_plot_do_not_turn_the_page(paper):
    for column in range(40):
        paper.text(100 + 8 * column, 200, "name of a class", 5, angle=90)
    paper.lines(100, 400, [PROSE] * 3)
    assert [section.text for section in paper.read().sections] == [" ".join([PROSE] * 3)]


def test_a_footnotes_number_does_not_hide_the_end_of_a_sentence(paper):
    paper.lines(100, 100, [PROSE] * 2)
    x = paper.text(paper.text(100, 124, "and it does so well."), 120, "3", 7)
    paper.text(x + 3, 124, "It is fast.")
    assert paper.read().sections[0].text.endswith("so well. It is fast.")


def test_a_reference_with_a_column_of_authors_is_one_entry(paper):
    paper.text(100, 60, "References", 12, BOLD)
    paper.text(100, 80, "Ada Quill, Bo Reed, Cy Sedge, Di Moss, Ed Fern, Flo Rook,")
    paper.lines(110, 92, ["Ada Quill, Bo Reed, Cy Sedge, Di Moss, Ed Fern, Flo Rook,"] * 40)
    paper.text(110, 572, "and Gus Thorn. 2020. Big taggers. In TAG.")
    paper.text(100, 590, "Bo Reed. 2019. Tiny taggers. In TAG.")
    assert [r.title for r in paper.read().references] == ["Big taggers", "Tiny taggers"]


def test_two_columns_are_read_in_order_without_running_heads(paper):
    for page in (1, 2, 3):
        paper.text(306, 40, "Journal of Tags, volume 12", 9, align=0.5)
        # The right column is drawn first.
        paper.lines(320, 100, [f"right {page} {PROSE}"[:56]] * 4)
        paper.lines(60, 100, [f"left {page} {PROSE}"[:56]] * 4)
        paper.text(306, 760, str(page), align=0.5)
        paper.canvas.showPage()
    text = " ".join(section.text for section in paper.read().sections)
    places = [text.index(f"{side} {page}") for page in (1, 2, 3) for side in ("left", "right")]
    assert places == sorted(places)
    assert "Journal" not in text
    assert sum(map(str.isdigit, text)) == 24


def test_sections_hyphens_ligatures_and_placements(paper):
    paper.text(100, 100, "1  Introduction", 12, BOLD)
    paper.lines(100, 120, [f"{PROSE} with a recur-", "rent net, a well-known trick that is well-"])
    paper.text(100, 144, "known to be ﬁne.", font="Vera")
    paper.text(100, 180, "1.1  Data", 10, BOLD)
    paper.lines(100, 200, [PROSE + "."])
    paper.text(100, 240, "References", 12, BOLD)
    paper.text(100, 260, "[1] A. Quill. Tiny taggers. In TAG, 2019.")
    paper.text(100, 300, "A  Proofs", 12, BOLD)
    paper.lines(100, 320, [PROSE + "."])
    sections = paper.read().sections
    assert [(s.heading, s.level, s.kind) for s in sections] == [
        ("Introduction", 1, "body"),
        ("Data", 2, "body"),
        ("Proofs", 1, "appendix"),
    ]
    first = sections[0]
    assert (
        first.text
        == f"{PROSE} with a recurrent net, a well-known trick that is well-known to be fine."
    )
    last = first.placements[-1]
    assert first.text[last.start : last.end] == "known to be fine."
    assert last.box.page == 1
    assert last.box.top < 144 < last.box.bottom
    assert all(a.end <= b.start for a, b in pairwise(first.placements))


def test_a_raised_digit_does_not_lengthen_a_number_in_the_text(paper):
    paper.text(100, 100, "1  Introduction", 12, BOLD)
    paper.text(100, 120, PROSE)
    x = paper.text(paper.text(100, 132, "and scores 93.5"), 128, "2", 7)
    paper.text(paper.text(x + 3, 132, "after 10"), 128, "6", 7)
    assert paper.read().sections[0].text.endswith("scores 93.5 after 10⁶")


def test_footnotes_and_figures_do_not_break_a_sentence(paper):
    paper.text(100, 100, "1  Introduction", 12, BOLD)
    paper.lines(100, 120, [PROSE, PROSE + " and"])
    paper.rule(100, 160, 700)
    paper.text(110, 712, "A footnote that is set in small print.", 8)
    paper.canvas.showPage()
    paper.canvas.beginForm("plot")
    paper.text(150, 100, "Loss over the epochs of a long run")
    paper.canvas.endForm()
    paper.canvas.doForm("plot")
    paper.text(100, 160, "Figure 1: The loss falls.")
    paper.lines(100, 200, [PROSE, PROSE])
    assert paper.read().sections[0].text == f"{PROSE} {PROSE} and {PROSE} {PROSE}"


def test_a_page_that_is_included_whole_reads_like_any_other(paper):
    paper.canvas.beginForm("page")
    paper.text(100, 60, "1  Results", 12, BOLD)
    paper.lines(100, 80, [PROSE] * 3)
    paper.table(600, SCORES)
    paper.canvas.endForm()
    paper.canvas.doForm("page")
    document = paper.read()
    assert document.sections[0].text == " ".join([PROSE] * 3)
    assert texts(document.tables[0]) == SCORES


def test_caption_rules_notes_section_and_boxes(paper):
    paper.text(100, 60, "1  Results", 12, BOLD)
    paper.lines(100, 80, [PROSE, PROSE + " as shown in", "Table 1. " + PROSE.capitalize()])
    paper.table(140, SCORES)
    paper.text(100, 207, "* With extra data.", 8)
    document = paper.read()
    (table,) = document.tables
    assert texts(table) == SCORES
    assert (table.number, table.caption, table.notes) == ("1", "Test scores.", "* With extra data.")
    assert (table.rules, table.section) == ((0, 1), 0)
    box = table.grid()[2][2].box
    assert box.page == 1
    assert box.left < 320 < box.right < 335
    assert 180 < box.top < 192 < box.bottom
    assert "shown in Table 1. The tagger" in document.sections[0].text
    assert "FernNet" not in document.sections[0].text


def test_marks_and_scripts_stay_apart_from_the_digits(paper):
    paper.table(100, [*SCORES, ["", "", ""], ["", "", ""]])
    paper.text(paper.text(100, 165, "Reed"), 161, "†", 7)
    paper.text(paper.text(250, 165, "93.5", font=BOLD), 161, "2", 7)
    paper.text(paper.text(305, 165, "94.1", font=BOLD), 167, "±0.2", 7)
    paper.text(100, 178, "Sedge")
    paper.text(250, 178, "88.0*")
    paper.text(paper.text(305, 178, "87.5"), 180, "3", 7)
    rows = paper.read().tables[0].grid()[3:]
    assert [(cell.text, cell.marks, cell.bold) for row in rows for cell in row] == [
        ("Reed", "†", False),
        ("93.5", "2", True),
        ("94.1 ± 0.2", "", True),
        ("Sedge", "", False),
        ("88.0", "*", False),
        ("87.5 (3)", "", False),
    ]


def test_an_accent_drawn_on_its_own_joins_its_letter(paper):
    paper.table(100, [SCORES[0], ["Perez net", "1.5", "2.5"]])
    paper.text(106.2, 139, "´")
    assert texts(paper.read().tables[0])[1][0] == "Pérez net"


def test_a_heading_is_not_joined_to_the_first_one_under_it(paper):
    xs = (100, 260, 300)
    paper.text(100, 100, "Table 1: Scores.")
    paper.text(100, 128, "Model")
    paper.text(280, 122, "Accuracy", align=0.5)
    paper.row(134, xs, ["", "Train", "Test"])
    paper.row(152, xs, SCORES[1])
    for y in (110, 140, 158):
        paper.rule(95, 330, y)
    assert texts(paper.read().tables[0]) == [
        ["Model", "Accuracy", "Accuracy"],
        ["Model", "Train", "Test"],
        SCORES[1],
    ]


def test_labels_that_span_rows_and_upright_headings(paper):
    xs = (150, 260, 320)
    paper.text(100, 60, "Table 1: Scores.")
    paper.text(150, 115, "Model")
    paper.text(263, 115, "Precision", angle=90)
    paper.text(323, 115, "Recall", angle=90)
    for y, label in ((133, "Small"), (165, "Large")):
        paper.text(100, y + 6, label)
        paper.row(y, xs, SCORES[1])
        paper.row(y + 12, xs, SCORES[2])
    for y in (70, 121, 152, 184):
        paper.rule(95, 350, y)
    assert texts(paper.read().tables[0]) == [
        ["", "Model", "Precision", "Recall"],
        *([label, *row] for label in ("Small", "Large") for row in SCORES[1:]),
    ]


def test_spreads_and_citations_on_a_line_of_their_own(paper):
    paper.table(100, [SCORES[0], SCORES[1], ["(Quill, 2019)", "±0.1", "±0.2"], SCORES[2]])
    assert texts(paper.read().tables[0])[1:] == [
        ["FernNet (Quill, 2019)", "90.1 ± 0.1", "91.2 ± 0.2"],
        SCORES[2],
    ]


def test_rows_after_an_empty_one_in_a_table_with_one_rule(paper):
    paper.text(100, 100, "Table 1: Scores.")
    paper.rule(95, 350, 127)
    for y, row in zip((122, 139, 163), SCORES, strict=True):
        paper.row(y, (100, 260, 320), row)
    assert texts(paper.read().tables[0]) == SCORES


def test_a_tight_header_with_no_rule_above_is_not_prose(paper):
    names = ["Model", "Birds", "Plants", "Trees", "Herbs", "Ferns", "Reeds"]
    paper.text(100, 100, "Table 1: Scores.")
    x = 100
    xs = []
    for name in names:
        xs.append(x)
        x = paper.text(x, 120, name) + 4
    paper.rule(98, x, 124)
    rows = [["Fern", *["1.5"] * 6], ["Moss", *["2.5"] * 6]]
    for y, row in zip((135, 147), rows, strict=True):
        for left, text in zip(xs, row, strict=True):
            paper.text(left + 4, y, text)
    assert texts(paper.read().tables[0]) == [names, *rows]


def test_tables_side_by_side_and_stacked_keep_their_own_captions(paper):
    other = [SCORES[0], ["ReedNet", "1.5", "2.5"]]
    paper.table(100, SCORES, (60, 200, 250), "Table 1: Left.")
    paper.table(100, other, (320, 460, 510), "Table 2: Right.")
    for y, rows, caption in ((300, other, "Table 3: Upper."), (375, SCORES, "Table 4: Lower.")):
        paper.table(y, rows, caption="")
        paper.text(100, y + 40 + 13 * len(rows), caption)
    assert [(table.caption, texts(table)) for table in paper.read().tables] == [
        ("Left.", SCORES),
        ("Right.", other),
        ("Upper.", other),
        ("Lower.", SCORES),
    ]


def test_sub_tables_share_a_caption(paper):
    paper.text(
        60, 100, "Table 1: Scores on the two corpora, each the mean of five runs of the tagger."
    )
    for xs, subcaption in (((60, 200, 250), "(a) News"), ((320, 460, 510), "(b) Tweets")):
        paper.table(100, SCORES, xs, caption="")
        paper.text(xs[0] + 60, 172, subcaption)
    tables = paper.read().tables
    assert [(table.number, table.caption.split(". ")[-1]) for table in tables] == [
        ("1", "(a) News"),
        ("1", "(b) Tweets"),
    ]


def test_a_word_processors_table_with_wrapped_cells_over_two_pages(tmp_path):
    label = "A tagger whose long name has to wrap onto more lines"
    rows = [["Model", "News", "News"], ["Model", "P", "F1"]]
    rows += [[f"{label} {n}", f"{n}.5", f"{n}.7"] for n in range(24)]
    cells = [[Paragraph(text) for text in row] for row in rows]
    style = [
        ("GRID", (0, 0), (-1, -1), 0.5, "black"),
        ("SPAN", (1, 0), (2, 0)),
        ("SPAN", (0, 0), (0, 1)),
    ]
    story = [Paragraph("Table 1: Scores."), Table(cells, (140, 60, 60), style=style, repeatRows=2)]
    SimpleDocTemplate(str(tmp_path / "paper.pdf")).build(story)
    (table,) = read_pdf(tmp_path / "paper.pdf").tables
    assert texts(table)[2:] == rows[2:]
    assert [row[1:] for row in texts(table)[:2]] == [row[1:] for row in rows[:2]]
    assert [table.cells[index].box.page for index in (0, -1)] == [1, 2]


def test_a_table_goes_on_over_the_page_with_no_header_or_rule(paper):
    paper.table(690, SCORES)
    paper.canvas.showPage()
    more = [["ReedNet", "1.5", "2.5"], ["SedgeNet, the larger", "3.5", "4.5"]]
    for y, row in zip((80, 93), more, strict=True):
        paper.row(y, (100, 260, 320), row)
    assert [texts(table) for table in paper.read().tables] == [SCORES + more]


def test_a_centred_caption_finds_a_narrow_table_at_the_margin(paper):
    paper.table(100, SCORES, (60, 140, 180), caption="")
    paper.text(306, 100, "Table 1: Scores.", align=0.5)
    assert paper.read().tables[0].caption == "Scores."


def test_a_table_that_is_a_picture_is_named_in_a_notice(paper):
    paper.lines(100, 100, [PROSE] * 3)
    paper.text(100, 160, "Table 4: Scores.")
    paper.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 100, 500, 200, 100)
    document = paper.read()
    assert document.tables == []
    assert document.notices == ["Table 4 on page 1 was not read; it may be a picture"]


def test_bold_is_unknown_where_no_font_says_that_it_is(paper):
    paper.table(100, SCORES)
    assert {cell.bold for cell in paper.read().tables[0].cells} == {None}


def test_prose_an_algorithm_and_a_plot_are_no_tables(paper):
    for y in (60, 76, 130):
        paper.rule(100, 400, y)
    paper.text(100, 71, "Algorithm 1 Training")
    paper.lines(100, 90, ["1:   set the rate to 0.5", "2:   set the decay to 0.9", "3:   repeat"])
    paper.lines(100, 160, [PROSE, "Table 2 shows that 91.2 beats 90.1, and " + PROSE])
    paper.canvas.rect(100, 300, 300, 200)
    paper.canvas.bezier(100, 300, 200, 480, 300, 400, 400, 490)
    paper.row(320, (120, 250, 350), ["Fern", "0.2", "0.4"])
    paper.row(335, (120, 250, 350), ["Moss", "0.6", "0.8"])
    assert paper.read().tables == []


NUMBERED = ["[1] A. Quill. Tiny taggers. In TAG, 2019.", "[2] E. Rook. Big taggers. In TAG, 2020."]
BY_AUTHOR = [
    "Ada Quill, Bo Reed, and Cy Sedge. 2019a. Tiny taggers. In",
    "Proceedings of TAG.",
    "Ada Quill, Bo Reed, and Cy Sedge. 2019b. Big taggers. In",
    "Proceedings of TAG.",
]


@pytest.mark.parametrize(
    ("entries", "citation", "titles"),
    [
        (NUMBERED, "[2]", ["Big taggers"]),
        (NUMBERED, "[1–2]", ["Tiny taggers", "Big taggers"]),
        (NUMBERED, "[0, 1]", []),
        (BY_AUTHOR, "(Quill et al., 2019b)", ["Big taggers"]),
        (BY_AUTHOR, "Quill et al. (2019a)", ["Tiny taggers"]),
        (BY_AUTHOR, "(Quill et al., 2019)", []),
    ],
)
def test_citations_lead_to_their_references(paper, entries, citation, titles):
    paper.text(100, 60, "1  Introduction", 12, BOLD)
    paper.lines(100, 80, [PROSE] * 2)
    paper.table(130, [SCORES[0], [f"Fern {citation}", "1.5", "2.5"]])
    paper.text(100, 300, "References", 12, BOLD)
    for index, line in enumerate(entries):
        paper.text(100 + 10 * line.startswith("Proc"), 320 + 12 * index, line)
    document = paper.read()
    by_key = {reference.key: reference.title for reference in document.references}
    cell = document.tables[0].grid()[1][0]
    assert cell.text == f"Fern {citation}"
    assert [by_key[key] for key in cell.citations] == titles


def random_table(rng):
    """Rows of (text, first column, last column, bold), and how many of them are headings."""
    groups = [rng.randint(1, 3) for _ in range(rng.randint(2, 3))]
    width = 1 + sum(groups)
    names = rng.sample(["News", "Tweets", "Old Letters", "Web", "Forum"], len(groups))
    starts = [1 + sum(groups[:index]) for index in range(len(groups))]
    rows = []
    if rng.random() < 0.7:
        rows.append(
            [(n, s, s + size - 1, False) for n, s, size in zip(names, starts, groups, strict=True)]
        )
    metrics = [metric for size in groups for metric in ("Acc", "Recall", "F1")[:size]]
    rows.append([(text, col, col, False) for col, text in enumerate(["Model", *metrics])])
    headings = len(rows)
    spread = " ± 0.2" if rng.random() < 0.3 else ""
    for index in range(rng.randint(2, 8)):
        if index and rng.random() < 0.15:
            rows.append([("With a larger encoder and more data", 0, width - 1, False)])
        label = rng.choice(["FernNet", "Moss (ours)", "Reed + CRF", "SedgeNet-50 large", "B2"])
        rows.append([(label, 0, 0, False)])
        for col in range(1, width):
            score = f"{rng.uniform(0, 100):.{rng.randint(1, 2)}f}{spread}"
            if index == 0 or rng.random() < 0.9:
                rows[-1].append(
                    ("-", col, col, False)
                    if rng.random() < 0.1 and index
                    else (score, col, col, rng.random() < 0.2)
                )
    return rows, headings, width


def typeset(paper, rng, rows, headings, width):
    """Set a table as TeX does, in a random font, size, spacing, alignment and style of rules."""
    font, bold = rng.choice([(ROMAN, BOLD), ("Helvetica", "Helvetica-Bold")])
    size, padding, align = rng.uniform(6, 9), rng.uniform(2.5, 7), rng.choice([0.5, 1])
    style = rng.choice(["booktabs", "grid", "one rule", "none"])
    widths = [0.0] * width
    for text, first, last, is_bold in sorted(
        (c for row in rows for c in row), key=lambda c: c[2] - c[1]
    ):
        needed = pdfmetrics.stringWidth(text, bold if is_bold else font, size) + 2 * padding
        widths[last] += max(0, needed - sum(widths[first : last + 1]))
    edges = [40 + sum(widths[:col]) for col in range(width + 1)]
    pitch, y = size * rng.uniform(1.25, 1.6), 215
    paper.text(40, 205, "Table 3: Scores.")
    for index, row in enumerate([*rows, []]):
        ruled = {"booktabs": (0, headings, len(rows)), "one rule": (headings,), "none": ()}
        if style == "grid" or index in ruled[style]:
            paper.rule(edges[0], edges[-1], y)
        for text, first, last, is_bold in row:
            share = 0 if last == 0 else align if index >= headings and first == last else 0.5
            left, right = edges[first] + padding, edges[last + 1] - padding
            base = y + pitch / 2 + 0.3 * size
            paper.text(
                left + share * (right - left), base, text, size, bold if is_bold else font, share
            )
            if style == "booktabs" and index < headings - 1:
                paper.rule(left - 1, right + 1, y + pitch)
        if style == "grid" and row:
            for col, x in enumerate(edges):
                if not any(first < col <= last for _, first, last, _ in row):
                    paper.canvas.line(x, HEIGHT - y, x, HEIGHT - y - pitch)
        y += pitch


@pytest.mark.parametrize("seed", range(150))
def test_any_table_is_read_back_as_it_was_set(paper, seed):
    rng = random.Random(seed)
    rows, headings, width = random_table(rng)
    paper.canvas.translate(WIDTH / 2, HEIGHT / 2)
    paper.canvas.rotate(rng.choice([0, 0, 90, -90]))
    paper.canvas.translate(-WIDTH / 2, -HEIGHT / 2)
    typeset(paper, rng, rows, headings, width)
    (table,) = paper.read().tables
    assert table.caption == "Scores."
    assert [(c.row, c.text, c.col, c.col + c.col_span - 1, bool(c.bold)) for c in table.cells] == [
        (index, *cell) for index, row in enumerate(rows) for cell in row
    ]


def test_a_table_drawn_column_by_column(paper):
    rows = [*SCORES, ["ReedNet", "1.5", "2.5"]]
    paper.text(100, 100, "Table 1: Scores.")
    for x, column in zip((100, 200, 260), zip(*rows, strict=True), strict=True):
        paper.lines(x, 122, column)
    for y in (110, 165):
        paper.rule(95, 290, y)
    assert texts(paper.read().tables[0]) == rows


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_are_where_a_viewer_shows_the_cell(paper, rotation):
    paper.table(300, SCORES)
    paper.canvas.save()
    pdf = pypdfium2.PdfDocument(paper.path.read_bytes())
    pdf[0].set_cropbox(20, 30, 600, 780)
    pdf[0].set_rotation(rotation)
    pdf.save(paper.path)
    image = pdf[0].render().to_pil().convert("L")
    (table,) = read_pdf(paper.path).tables
    assert texts(table) == SCORES
    for box in (cell.box for cell in table.cells):
        assert image.crop((box.left, box.top, box.right, box.bottom)).getextrema()[0] < 128


def refusal(path):
    with pytest.raises(ReadError) as error:
        read_pdf(path)
    return str(error.value)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[: len(data) // 2], "cut off"),
        (lambda data: data[:-8], "cut off"),
        (lambda data: b"\xef\xbb\xbf\n<!DOCTYPE html><html>403 Forbidden</html>", "HTML page"),
        (lambda data: b"plain words", "not a PDF"),
        (lambda data: b"%PDF-1.5\nnonsense\n%%EOF", "damaged"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_cause(paper, spoil, cause):
    paper.lines(100, 100, [PROSE])
    paper.canvas.save()
    paper.path.write_bytes(spoil(paper.path.read_bytes()))
    assert cause in refusal(paper.path)


def test_bytes_around_a_pdf_do_no_harm(paper):
    paper.table(100, SCORES)
    clean = paper.read()
    paper.path.write_bytes(b"\r\n" + paper.path.read_bytes() + b"<html>footer</html>" * 500)
    assert read_pdf(paper.path) == clean


def test_only_a_password_to_open_is_a_cause(tmp_path):
    locked = Paper(tmp_path, encrypt=pdfencrypt.StandardEncryption("secret"))
    locked.table(100, SCORES)
    with pytest.raises(ReadError, match="encrypted"):
        locked.read()
    restricted = Paper(tmp_path, encrypt=pdfencrypt.StandardEncryption("", "owner", canCopy=0))
    restricted.table(100, SCORES)
    assert texts(restricted.read().tables[0]) == SCORES


@pytest.mark.parametrize("stamp", ["", "Downloaded from the library on 1 May 2020"])
def test_a_scan_is_refused(paper, stamp):
    paper.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, WIDTH, HEIGHT)
    paper.text(100, 780, stamp)
    with pytest.raises(ReadError, match="scan"):
        paper.read()


def test_scanned_pages_behind_a_typed_one_are_named(paper):
    paper.lines(100, 100, [PROSE] * 20)
    for _ in range(2):
        paper.canvas.showPage()
        paper.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, WIDTH, HEIGHT)
    [notice] = paper.read().notices
    assert notice.endswith("OCR on: 2, 3")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_PAGES", "MAX_PAGE_CHARACTERS"])
def test_input_past_a_limit_is_refused(paper, monkeypatch, limit):
    for _ in range(3):
        paper.lines(100, 100, [PROSE])
        paper.canvas.showPage()
    paper.canvas.save()
    monkeypatch.setattr(pages, limit, 2)
    assert "limit" in refusal(paper.path)
