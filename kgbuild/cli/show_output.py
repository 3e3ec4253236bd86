"""A result, a paper, an entity and search hits, as the terminal shows them."""

from itertools import groupby

from kgbuild.browse import EntityDetails, Hit, PaperDetails, ResultDetails
from kgbuild.browse.evidence import (
    ShownTable,
    place,
    reader_text,
    result_data,
    sources_text,
    value_text,
)
from kgbuild.browse.lookup import Details
from kgbuild.browse.sql import Record
from kgbuild.browse.wording import counted, short_id, shorten, size_text
from kgbuild.cli.board_output import print_board_table
from kgbuild.cli.output import output_width, print_message, print_paragraph, print_rows, print_text
from kgbuild.formats import Format, one_line

_RESULT_COLUMNS = (
    *("result_id", "task", "dataset", "subset", "split", "metric", "method", "setting", "params"),
    *("value", "spread", "printed", "role", "ablation", "headline", "confidence", "board_id"),
    *("paper_id", "source_path", "table_id", "row", "col", "page", "sentence", "doubtful"),
)
_LABEL_WIDTH = 12
_MOST_ROWS = 15  # of each list on an entity
_WIDEST_CELL = 28


def print_details(details: Details, format: Format) -> None:
    if format != Format.table:
        _print_plain(details, format)
    elif isinstance(details, ResultDetails):
        _print_result(details)
    elif isinstance(details, PaperDetails):
        _print_paper(details)
    else:
        _print_entity(details)


def print_hits(hits: list[Hit], format: Format) -> None:
    if format != Format.table:
        print_rows(Hit._fields, hits, format)
    else:
        for hit in hits:
            print_paragraph(f"{hit.name}  [{hit.id}]", label=hit.kind.ljust(9))
            if hit.detail:
                print_paragraph(hit.detail, label=" " * 11)
    if not hits:
        print_message("Nothing holds all of these words.")


def _print_plain(details: Details, format: Format) -> None:
    if isinstance(details, EntityDetails):
        print_rows(list(details.entity), [list(details.entity.values())], format)
        return
    results = details.results if isinstance(details, PaperDetails) else [details.result]
    print_rows(_RESULT_COLUMNS, ([r[name] for name in _RESULT_COLUMNS] for r in results), format)


def _print_facts(facts: dict[str, object]) -> None:
    for label, value in facts.items():
        if value:
            print_paragraph(str(value), label=label.ljust(_LABEL_WIDTH))


def _print_heading(text: str) -> None:
    print_text()
    print_paragraph(text)


def _print_result(details: ResultDetails) -> None:
    result, board = details.result, details.board
    print_paragraph(f"{result['method'] or '(unnamed)'}: {value_text(result)}")
    print_text()
    standing = [result["role"]]
    standing += [flag for flag in ("headline", "ablation", "doubtful", "corrected") if result[flag]]
    _print_facts(
        {
            "task": result["task"],
            "dataset": result_data(result),
            "metric": result["metric"],
            "setting": result["setting"],
            "size": size_text(result["params"]),
            "role": ", ".join(standing),
            "confidence": f"{result['confidence']:.2f}",
            "rank": board and details.rank and f"{details.rank} of {board.entries}",
            "cites": result["cited_title"],
            "paper": result["paper_id"] and f"{result['title'] or ''} [{result['paper_id']}]",
            "file": result["source_path"],
            "evidence": place(result),
            "read by": reader_text(result),
            "names": sources_text(result),
            "result": result["result_id"],
        }
    )
    if table := details.table:
        _print_heading(f"{table.title}: {table.caption}" if table.caption else table.title)
        print_text()
        _print_grid(table)
    elif details.sentence:
        _print_heading("{}»{}«{}".format(*details.sentence))
    for heading, others in (
        ("Also printed in", details.repeats),
        ("Differs from", details.conflicts),
    ):
        if others:
            _print_heading(heading)
            rows = [
                (value_text(r), r["role"], r["title"], short_id(r["result_id"])) for r in others
            ]
            print_rows(["value", "role", "paper", "result"], rows, Format.table)


def _print_grid(table: ShownTable) -> None:
    """The table with its cell marked. Of a wide one, the first column and those near the mark."""
    texts = {
        (row, cell.col): f"»{one_line(cell.text)}«"
        if cell.marked
        else shorten(one_line(cell.text), _WIDEST_CELL)
        for row, cells in table.rows.items()
        for cell in cells
    }
    widths: dict[int, int] = {}
    for (_, col), text in texts.items():
        widths[col] = max(widths.get(col, 0), len(text) + 2)
    mark = next((c.col for cells in table.rows.values() for c in cells if c.marked), 0)
    # A heading that spans the marked column starts to its left, and must be shown too.
    over = {c.col for cells in table.rows.values() for c in cells if 0 <= mark - c.col < c.col_span}
    shown: list[int] = []
    room = output_width() + 2
    for col in sorted(widths, key=lambda col: (col not in {0, *over}, col != 1, abs(col - mark))):
        room -= widths[col]
        if room >= 0 or col in (0, mark):
            shown.append(col)
    shown.sort()
    rule = "─" * (sum(widths[col] for col in shown) - 2)
    for number, row in enumerate(table.rows):
        if not number or row in table.rules:
            print_text(rule)
        print_text("".join(texts.get((row, col), "").ljust(widths[col]) for col in shown).rstrip())
    print_text(rule)
    if table.notes:
        print_paragraph(table.notes)
    left_out = {"row": table.omitted, "column": len(widths) - len(shown)}
    if parts := [counted(number, noun) for noun, number in left_out.items() if number]:
        print_text(f"Not shown: {' and '.join(parts)}.")


def _print_paper(details: PaperDetails) -> None:
    paper = details.paper
    print_paragraph(paper["title"] or paper["paper_id"])
    print_text()
    facts = {
        "authors": paper["authors"],
        "year": details.year_text,
        "venue": details.publication.venue,
        "code": details.code_url,
    }
    facts |= {"paper": paper["paper_id"], "file": paper["source_path"]}
    for entity in details.entities:
        label = entity["type"] + "s"
        facts[label] = "; ".join(filter(None, [facts.get(label), entity["name"]]))
    _print_facts(facts)
    if not details.results:
        _print_heading("No results were read from this paper.")
    for heading, results in groupby(details.results, key=_group_heading):
        _print_heading(heading)
        _print_results(list(results))
    silent = [
        (table["number"] or "unnumbered", table["page"], table["outcome"], reason)
        for table in details.tables
        if (reason := _why_unranked(table))
    ]
    if silent:
        _print_heading("Tables with no row on a board")
        print_rows(["table", "page", "outcome", "reason"], silent, Format.table)


def _why_unranked(table: Record) -> str | None:
    is_doubted = table["outcome"] == "doubtful results"
    return table["reason"] or ("none is sure enough to rank" if is_doubted else None)


def _group_heading(result: Record) -> str:
    return "Headline results" if result["headline"] else place(result)


def _print_results(results: list[Record]) -> None:
    def row(result: Record) -> list[object]:
        method = result["method"] or "(unnamed)"
        method += f" [{result['setting']}]" if result["setting"] else ""
        role = "ablation" if result["ablation"] else result["role"]
        role += ", doubtful" * result["doubtful"]
        measured = [result_data(result), result["metric"], value_text(result)]
        return [method, *measured, role, short_id(result["result_id"])]

    columns = ["method", "dataset", "metric", "value", "role", "result"]
    print_rows(columns, map(row, results), Format.table)


def _value_row(result: Record) -> list[object]:
    titles = result["printed_in"]
    first = "; ".join(shorten(title, 30) for title in titles[:2]) + "; …" * (len(titles) > 2)
    measured = result_data(result), result["metric"], value_text(result)
    return [
        *measured,
        "; ".join([*result["settings"], *result["unranked"]]),
        len(titles),
        first,
        short_id(result["result_id"]),
    ]


def _print_entity(details: EntityDetails) -> None:
    entity = details.entity
    print_paragraph(entity["name"])
    print_text()
    _print_facts({"entity": entity["entity_id"], "PwC ID": entity["pwc_id"]})
    for path in details.ito_paths:
        _print_facts({"ITO path": path["path"]})
    _print_facts({"tasks": shorten("; ".join(details.tasks), 200)})
    if details.results:
        _print_heading(f"Results ({len(details.results)} of {details.result_count:,})")
        columns = ["dataset", "metric", "value", "settings", "papers", "printed in", "result"]
        print_rows(columns, map(_value_row, details.results), Format.table)
    elif boards := details.boards[:_MOST_ROWS]:
        _print_heading(f"Boards ({len(boards)} of {details.board_count:,})")
        print_board_table(boards, Format.table)
    for group in details.paper_groups:
        if papers := group.papers[:_MOST_ROWS]:
            _print_heading(f"{group.heading} ({len(papers)} of {group.total:,})")
            rows = [(paper["title"], paper["year"], paper["paper_id"]) for paper in papers]
            print_rows(["title", "year", "paper"], rows, Format.table)
