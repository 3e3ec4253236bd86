"""Expand a paper's own macros and follow its includes, leaving only built-in commands."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kgbuild.errors import ReadError
from kgbuild.read.decoding import read_text
from kgbuild.read.latex import commands
from kgbuild.read.latex.commands import named
from kgbuild.read.latex.conditions import Conditions
from kgbuild.read.latex.files import find_file
from kgbuild.read.latex.macros import DEFINERS, Definitions, Macro, environment_keys
from kgbuild.read.latex.scopes import Scopes
from kgbuild.read.latex.symbols import ACCENTS, SYMBOLS
from kgbuild.read.latex.tokens import Stream, Tokens, plain, tokenize

MAX_DEPTH = 100  # macros and files inside one another
_FILE_NAME = re.compile(r"\s*\S+")
_DOCUMENT_BODY = re.compile(r"(?s)\\begin ?\{document\}(.*?)(?:\\end ?\{document\}|\Z)")
_DRAWING = re.compile(r"(?i)fig|tikz|pgf|plot|pdf_t")
_ACRONYMS = named("gls Gls glspl Glspl acrshort acrshortpl glsentryshort ac Ac acs acp acf acl")
_IMPORTS = named("import subimport inputfrom subinputfrom includefrom subincludefrom")
_ROMAN_CLASSES = re.compile(r"(?i)ieee(tran|conf|color)\w*|revtex[\d-]*")  # "Table IV"

# Definitions that later stages act on, and the command that carries each to them.
_SETTINGS = {"\\@captype": "\\captiontype", "\\thetable": "\\tablenumbering"}

# Papers restyle these through TeX's internals, but their meaning stays.
_FIXED = named("""begin end hline cline label footnote thanks url item par textbf bf bfseries xspace
    and caption paragraph subparagraph appendix maketitle title author abstract bibitem ref eqref \\
    input multicolumn multirow includegraphics bibliography cite citep citet newcite shortcite
    citeauthor toprule midrule bottomrule cmidrule newblock""").union(
    commands.HEADINGS, commands.SIZES, *map(environment_keys, commands.ENVIRONMENTS)
)


class _Active(NamedTuple):
    """A macro or file whose tokens are being read."""

    name: str
    height: int  # of the stream beneath its tokens
    written: int  # length of the output when it began
    folder: Path | None = None


class Expander:
    def __init__(self, main: Path, root: Path) -> None:
        self._main = main
        self._root = root
        self._stream = Stream([])
        self._output: Tokens = []
        self._active: list[_Active] = []
        self._macros = dict(_prelude())
        self._conditions = Conditions(self._stream, self._macros)
        self._scopes = Scopes(self._macros)
        self._styles: set[Path] = set()
        self._in_body = False
        self._early_title: Tokens = []
        self.notices: list[str] = []
        self.has_bbl = False
        self.files = {main}  # all that the paper uses
        self.bib_files: list[Path] = []
        self.biblatex_bbl = ""
        self._handlers: dict[str, Callable[[str], None]] = {
            **self._conditions.handlers,
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(_ACRONYMS, self._acronym),
            **dict.fromkeys(_IMPORTS, self._import),
            **dict.fromkeys(["\\input", "\\include", "\\subfile", "\\@@input"], self._input),
            **dict.fromkeys(["\\usepackage", "\\RequirePackage"], self._use_package),
            **dict.fromkeys(["\\bibliography", "\\addbibresource"], self._bibliography),
            **dict.fromkeys(["\\begin", "\\end"], self._environment),
            "\\begingroup": lambda _: self._scopes.enter(),
            "\\endgroup": lambda _: self._scopes.leave(),
            "\\documentclass": self._document_class,
            "\\title": self._title,
            "\\let": self._let,
            "\\csname": self._csname,
            "\\expandafter": self._expand_after,
            "\\endinput": self._end_input,
            "\\excludecomment": self._exclude_comment,
            "\\newcolumntype": self._column_type,
        }

    def expand_main(self) -> Tokens:
        self._push_file(self._main)
        body = self._run()
        self._in_body = True
        self._stream.push(self._early_title)
        return self._run() + body

    def expand(self, source: str) -> Tokens:
        """Expand more text, such as a field of the bibliography, with the paper's macros."""
        self._stream.push(tokenize(source))
        return self._run()

    def _run(self) -> Tokens:
        stack, macros, handlers = self._stream.stack, self._macros, self._handlers
        output = self._output = []
        active = self._active
        while stack:
            token = stack.pop()
            if token[0] != "\\":
                output.append(token)
                if token == "{":
                    self._scopes.enter()
                elif token == "}":
                    self._scopes.leave()
                continue
            while active and active[-1].height > len(stack):
                active.pop()
            if token in macros:
                self._call(token)
            elif token in handlers:
                handlers[token](token)
            elif token.startswith("\\if") and self._conditions.is_conditional(token):
                self._conditions.branch(token)
            else:
                output.append(token)
        active.clear()
        return output

    def _call(self, name: str) -> None:
        macro = self._macros[name]
        if macro.final:
            self._output += macro.body
        elif len(self._active) >= MAX_DEPTH:
            self._stop_recursion()
        else:
            body = macro.apply(self._stream)
            self._active.append(_Active(name, len(self._stream.stack), len(self._output)))
            self._stream.push(body)

    def _stop_recursion(self) -> None:
        """Undo a macro that calls itself without end. From here on it prints nothing."""
        names = [entry.name for entry in self._active]
        first = next((i for i, each in enumerate(names) if each in names[i + 1 :]), None)
        if first is None:
            raise ReadError(f"macros or files are nested more than {MAX_DEPTH} deep")
        name = names[first]
        del self._stream.stack[min(entry.height for entry in self._active[first:]) :]
        del self._output[self._active[first].written :]
        del self._active[first:]
        self._macros[name] = Macro([], [])
        if self._in_body:
            self.notices.append(f"the macro {name[:100]} calls itself without end; left out")

    def _define(self, command: str) -> None:
        for name, macro in DEFINERS[command](self._stream).items():
            if name in _SETTINGS:
                self._output += [_SETTINGS[name], "{", *macro.body, "}"]
            elif "\\noalign" in macro.body and "\\hrule" in macro.body:  # a rule of its own
                self._set(name, Macro(macro.parameters, ["\\hline"]))
            elif command in ("\\edef", "\\xdef"):
                body = self._substituted(macro.body)
                if name not in body:  # else it builds on a value that only TeX knows
                    self._set(name, Macro(macro.parameters, body), command)
            elif command != "\\providecommand" or not self._is_defined(name):
                self._set(name, macro, command)

    def _is_defined(self, name: str) -> bool:
        return name in self._macros or _is_built_in(name)

    def _set(self, name: str, macro: Macro, command: str = "") -> None:
        restyles = _is_built_in(name) and (name in macro.body or _uses_internals(macro))
        if name not in _FIXED and not restyles and name not in DEFINERS:
            is_global = command in ("\\gdef", "\\xdef") or self._output[-1:] == ["\\global"]
            if self._in_body and self._is_defined(name) and not is_global:
                self._scopes.remember(name)
            self._macros[name] = macro

    def _let(self, _: str) -> None:
        name = plain(self._stream.argument())
        if name == "\\csname":
            name = "\\" + plain(self._stream.until("\\endcsname", limit=50))
        self._stream.take("=")
        target = plain(self._stream.argument())
        if not target or self._conditions.alias(name, target):
            return
        if target in ("\\relax", "\\undefined") or name == target:
            self._macros.pop(name, None)
        else:
            alias = Macro([], [target], final=target not in self._handlers)
            self._set(name, self._macros.get(target, alias))

    def _name(self, tokens: Tokens | None) -> str:
        """A file or command name, which may be spelled with macros that take no arguments."""
        return plain(self._substituted(tokens or [])).replace("\\_", "_")

    def _substituted(self, tokens: Tokens) -> Tokens:
        """With the present value of each short macro that takes no arguments."""
        for _ in range(5):
            if len(tokens) > 50 or self._macros.keys().isdisjoint(tokens):
                break
            parts = [self._value(token) for token in tokens]
            tokens = [token for part in parts for token in part]
            self._stream.spend(len(tokens))
        return tokens

    def _value(self, token: str) -> Tokens:
        macro = self._macros.get(token)
        return macro.body if macro and not macro.parameters and len(macro.body) <= 50 else [token]

    def _csname(self, _: str) -> None:
        self._stream.push(["\\" + self._name(self._stream.until("\\endcsname", limit=50))])

    def _expand_after(self, _: str) -> None:
        stack = self._stream.stack
        if len(stack) >= 2 and stack[-2] == "\\csname":
            first = stack.pop()
            self._csname(stack.pop())
            stack.append(first)

    def _document_class(self, _: str) -> None:
        options, name, _date = map(plain, self._stream.arguments("omo"))
        if _ROMAN_CLASSES.fullmatch(name.rpartition("/")[2]) and "compsoc" not in options:
            self._output += ["\\tablenumbering", "{", "\\Roman", "{", "table", "}", "}"]

    def _title(self, command: str) -> None:
        """A title in the preamble waits, because it may use macros that are defined after it."""
        if self._in_body:
            self._output.append(command)
        else:
            self._early_title += [command, "{", *(self._stream.arguments("om")[1] or []), "}"]

    def _acronym(self, _: str) -> None:
        key = self._stream.arguments("som")[2] or []
        macro = self._macros.get(f"\\acronym {plain(key)}")
        self._stream.push(macro.body if macro else key)

    def _column_type(self, command: str) -> None:
        """Pass the definition on, with the parameters taken out: they only give widths."""
        name, count, _, body = self._stream.arguments("moom")
        body = [token for token in body or [] if token[0] != "#"]
        self._stream.push(["{", *(name or []), "}", "{", *(count or []), "}", "{", *body, "}"])
        self._output.append(command)

    def _exclude_comment(self, _: str) -> None:
        begin, end = environment_keys(plain(self._stream.argument()))
        self._set(begin, Macro([], ["\\iffalse"]))
        self._set(end, Macro([], []))

    def _environment(self, command: str) -> None:
        name = self._name(self._stream.argument())
        key = f"{command} {name}"
        self._in_body = self._in_body or name == "document"
        if key in self._macros and self._macros[key].body == ["\\iffalse"]:
            self._skip_environment(name)
            return
        if key in self._macros:
            self._call(key)
        else:
            self._output.append(key)
        if name != "document":  # the title is expanded after its end
            self._scopes.enter() if command == "\\begin" else self._scopes.leave()

    def _skip_environment(self, name: str) -> None:
        stack = self._stream.stack
        while stack and not (stack.pop() == "\\end" and plain(self._stream.argument()) == name):
            pass

    def _find(self, name: str, suffix: str) -> Path | None:
        inner = [entry.folder for entry in reversed(self._active) if entry.folder]
        folders = dict.fromkeys([self._main.parent, self._root, *inner])
        self._stream.spend(2000)
        path = find_file(name, suffix, folders, self._root)
        if path:
            self.files.add(path)
        return path

    def _input(self, _: str) -> None:
        stream = self._stream
        if stream.peek() == "{":
            name = self._name(stream.argument())
        else:
            name = stream.match(_FILE_NAME)
            while stream.stack[-1:] == ["_"]:
                name += stream.stack.pop() + stream.match(_FILE_NAME)
        self._include(name)

    def _import(self, _: str) -> None:
        _star, folder, name = self._stream.arguments("smm")
        self._include(f"{self._name(folder) or '.'}/{self._name(name)}")

    def _include(self, name: str) -> None:
        if path := self._find(name, ".tex"):
            self._push_file(path)
        elif self._in_body and not _DRAWING.search(name):
            self.notices.append(
                f"{name.strip()[:100]} is not in the paper's folder; read without it"
            )

    def _push_file(self, path: Path) -> None:
        if len(self._active) >= MAX_DEPTH or any(each.name == str(path) for each in self._active):
            self.notices.append(f"{path.name} is included inside itself; read once")
            return
        source = read_text(path)
        tokens = tokenize(source)
        if self._in_body and "\\documentclass" in tokens[:50]:  # a subfile
            body = _DOCUMENT_BODY.search(source)
            tokens = tokenize(body[1]) if body else tokens
        height = len(self._stream.stack)
        self._active.append(_Active(str(path), height, len(self._output), path.parent))
        self._stream.push([*tokens, " "])

    def _end_input(self, _: str) -> None:
        files = [entry for entry in self._active if entry.folder]
        if len(files) > 1:
            del self._stream.stack[files[-1].height + 1 :]  # the file's closing space stays

    def _use_package(self, _: str) -> None:
        options, names, _date = self._stream.arguments("omo")
        for name in self._name(names).split(","):
            if name.strip() == "siunitx":
                self._output += ["\\sisetup", "{", *(options or []), "}"]
            path = self._find(name.strip() + ".sty", "")
            if path is not None and path not in self._styles:
                self._styles.add(path)
                self._read_style(path)

    def _read_style(self, path: Path) -> None:
        """Take the plain macros of a local package; the rest is a venue's page layout."""
        for name, macro in _definitions(read_text(path)).items():
            is_taken = name in self._macros or name in commands.SILENT or name in commands.NODES
            if (name == "\\name" or not is_taken) and not _uses_internals(macro):
                self._set(name, macro)

    def _bibliography(self, command: str) -> None:
        names = self._name(self._stream.arguments("om")[1]).split(",")
        self.bib_files += filter(None, (self._find(name, ".bib") for name in names))
        if self.has_bbl:
            return
        others = sorted(path.name for path in self._main.parent.glob("*.bbl"))
        # A folder of single-file papers may hold another paper's .bbl.
        lone = others if len(others) == 1 and not self._is_shared(others[0]) else []
        for name in [self._main.stem + ".bbl", *lone]:
            if path := self._find(name, ""):
                self.has_bbl = True
                if "\\entry{" in (source := read_text(path)):
                    self.biblatex_bbl = source
                elif command == "\\bibliography":
                    self._push_file(path)
                return

    def _is_shared(self, bbl_name: str) -> bool:
        return (self._main.parent / bbl_name).with_suffix(".tex").exists()


def _is_built_in(name: str) -> bool:
    tables = (commands.NODES, commands.SILENT, commands.REGISTERS, SYMBOLS, ACCENTS)
    return any(name in table for table in tables)


def _uses_internals(macro: Macro) -> bool:
    return any("@" in token and token[0] == "\\" and token != "\\@" for token in macro.body)


def _definitions(source: str) -> Definitions:
    """The definitions that stand outside any group."""
    stream = Stream(tokenize(source, at_is_letter=True))
    found: Definitions = {}
    while stream.stack:
        token = stream.stack.pop()
        if token in DEFINERS:
            found.update(DEFINERS[token](stream))
        elif token == "{":
            stream.until("}")
    return found


@cache
def _prelude() -> Definitions:
    return _definitions(commands.PRELUDE)
