"""References from `\\bibitem`s, from biblatex's `.bbl`, or from `.bib` files."""

import re
from collections.abc import Iterable

from kgbuild.document import Reference
from kgbuild.read.decoding import read_text
from kgbuild.read.latex import commands
from kgbuild.read.latex.expand import Expander
from kgbuild.read.latex.outline import Outline
from kgbuild.read.latex.text import Context, keys_of, line
from kgbuild.read.latex.tree import Node, Nodes, descendants, parse
from kgbuild.read.references import arxiv_year, find_arxiv_id, find_doi, parse_reference

MAX_BIB_BYTES = 200_000_000  # people copy whole anthologies into their papers
_MAX_ENTRY = 20_000  # characters
_BIB_ENTRY = re.compile(r"@\s?[a-zA-Z]{3,20}\s?[{(]\s*+([^\s,{}]{1,300}+)\s*+,")
_BIB_FIELD = re.compile(r"([a-zA-Z][\w-]{0,30}+)\s*+=\s*+")
_BIB_DELIMITER = re.compile(r'\\.|[{}",]')
_BBL_FIELD = re.compile(r"\\field\{(\w+)\}(?=\{)")
_BBL_VERBATIM = re.compile(r"\\verb\{(\w+)\}\s*+\\verb (\S+)")
_BBL_NAME = re.compile(r"family=\{(.*)\},(?:\s*+familyi=.*\s*+given=\{(.*)\},)?")

Fields = dict[str, str]


def read_references(outline: Outline, tree: Nodes, expander: Expander) -> list[Reference]:
    if outline.bibliography:
        return [_from_item(key, nodes) for key, nodes in dict(outline.bibliography).items()]
    entries = _biblatex_entries(expander.biblatex_bbl)
    if not entries and expander.bib_files:
        cites = (node for node in descendants(tree) if node.name in commands.CITES)
        cited = dict.fromkeys(key for node in cites for key in keys_of(node))
        sources = (read_text(path, MAX_BIB_BYTES) for path in dict.fromkeys(expander.bib_files))
        found = _bib_entries(sources, {key.lower() for key in cited})
        entries = {key: found[key.lower()] for key in cited if key.lower() in found}
    return [_from_fields(key, fields, expander) for key, fields in entries.items()]


def _from_item(key: str, nodes: Nodes) -> Reference:
    blocks: list[Nodes] = [[]]
    for node in nodes:
        if isinstance(node, Node) and node.name == "\\newblock":
            blocks.append([])
        else:
            blocks[-1].append(node)
    texts = [line(block, Context()) for block in blocks]
    reference = parse_reference(key, " ".join(texts))
    # A block that the guessed title begins is the whole title, full stops inside it included.
    if len(texts) > 2 and reference.title and texts[1].startswith(reference.title):
        reference.title = texts[1].rstrip(".,")
    return reference


def _from_fields(key: str, fields: Fields, expander: Expander) -> Reference:
    def printed(source: str) -> str:
        return line(parse(expander.expand(re.sub(r"(?<!\\)%", r"\\%", source))), Context())

    names = [name.partition(",") for name in printed(fields.get("author", "")).split(" and ")]
    authors = [f"{given} {family}".strip() for family, _, given in names if family]
    authors = [name for name in authors if name != "others"]
    title = printed(fields.get("title", ""))
    venue = printed(fields.get("booktitle") or fields.get("journal") or "")
    links = " ".join(fields.get(name, "") for name in ("journal", "volume", "url", "note"))
    arxiv_id = find_arxiv_id(f"arXiv:{fields.get('eprint', '')}") or find_arxiv_id(links)
    year = re.search(r"(?:19|20)\d\d", fields.get("year") or fields.get("date", ""))
    parts = [", ".join(authors), title, venue, year[0] if year else ""]
    return Reference(
        key=key,
        text=". ".join(filter(None, parts)) + ".",
        title=title or None,
        authors=authors,
        year=int(year[0]) if year else arxiv_year(arxiv_id),
        arxiv_id=arxiv_id,
        doi=find_doi(fields.get("doi", "").replace("\\_", "_")),
    )


def _value(entry: str, start: int) -> tuple[str, int]:
    """The braced, quoted or bare value that begins at `start`, and where it ends."""
    opening = entry[start : start + 1]
    delimited = opening in ("{", '"')
    depth = 0
    for found in _BIB_DELIMITER.finditer(entry, start + delimited):
        closing = {"{": "}", '"': '"'}.get(opening, ",}")
        if depth == 0 and found[0] in closing:
            return entry[start + delimited : found.start()], found.end()
        depth += (found[0] == "{") - (found[0] == "}")
    return "", len(entry)


def _bib_entries(sources: Iterable[str], wanted: set[str]) -> dict[str, Fields]:
    entries: dict[str, Fields] = {}
    for source in sources:
        for start in _BIB_ENTRY.finditer(source):
            key = start[1].lower()
            if key not in wanted or key in entries:
                continue
            following = _BIB_ENTRY.search(source, start.end(), start.end() + _MAX_ENTRY)
            entry = source[
                start.end() : following.start() if following else start.end() + _MAX_ENTRY
            ]
            fields = entries[key] = {}
            position = 0
            while name := _BIB_FIELD.search(entry, position):
                value, position = _value(entry, name.end())
                fields[name[1].lower()] = " ".join(value.split())
    return entries


def _biblatex_entries(source: str) -> dict[str, Fields]:
    entries = {}
    for whole in source.split("\\entry{")[1:]:
        key, _, entry = whole[:_MAX_ENTRY].partition("}")
        fields = {name[1]: _value(entry, name.end())[0] for name in _BBL_FIELD.finditer(entry)}
        fields |= dict(_BBL_VERBATIM.findall(entry))
        fields["journal"] = fields.get("journaltitle", "")
        names = entry.partition("\\name{author}")[2].partition("\\name{")[0]
        author = " and ".join(", ".join(name) for name in _BBL_NAME.findall(names))
        fields["author"] = re.sub(r"\\bibnamedelim[a-z]\s*", " ", author)
        entries[key] = fields
    return entries
