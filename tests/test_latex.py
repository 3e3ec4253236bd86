"""The built-in LaTeX reader: prose, macros, files and references."""

import pytest
from latex_samples import paper, write_tree

from kgbuild.errors import ReadError
from kgbuild.read.latex import main_file, read_latex


def prose(document):
    return "\n".join(section.text for section in document.sections)


def read_tree(folder, files):
    write_tree(folder, files)
    return read_latex(main_file(folder), folder)


def test_the_example_tree(examples):
    folder = examples / "quillnet"
    document = read_latex(main_file(folder), folder)
    assert document.title == "QuillNet: Gated Character Memory for Named Entity Recognition"
    assert (document.authors, document.year) == (["Odile Varnhagen", "Tomasz Ibekwe"], 2021)
    assert "QuillNet reaches an F1 score of 91.62 on CoNLL-2003" in document.sections[0].text
    results = document.tables[0]
    assert [cell.text for cell in results.grid()[3]] == [
        "QuillNet (ours)",
        "91.40",
        "91.84",
        "91.62",
    ]
    assert document.sections[results.section].heading == "Main results"
    assert document.references[1].authors[1] == "Théa Moreau"
    assert document.notices == []


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("a % gone\nb 5\\% c", "a b 5% c"),
        ("one\n\ntwo\nlines", "one\ntwo lines"),
        ("one% gone\n\ntwo", "one\ntwo"),
        (r"Sch\"utze, \v{S}ari\'{c}, \L ukasz, na\"{\i}ve", "Schütze, Šarić, Łukasz, naïve"),
        ("``yes'' -- no---maybe", "“yes” – no—maybe"),
        (r"$F_1$ of $93.5\pm0.2$, $\alpha=10^{-3}$", "F1 of 93.5 ± 0.2, α=10⁻³"),
        (r"BERT$_{\text{base}}$ is 3$^{\text{rd}}$", "BERT base is 3rd"),
        (r"a \[ x^2 \] b $$y$$ c \begin{align} z \end{align} d", "a b c d"),
        (r"$a$$b$ c", "ab c"),
        (r"a \begin{} b\end{}", "a b"),
        (r"a\footnote{gone} \textcolor{red}{b}\vspace{-2mm}\vskip 3pt plus 1pt c", "a b c"),
        (r"a \begin{figure}\includegraphics{x}\caption{gone}\end{figure} b", "a b"),
        (r"a \iffalse gone \iftrue too \fi \else b \fi c", "a b c"),
        ("a \\begin{comment}\n{ gone\n\\end{comment} b", "a b"),
        (r"\url{http://x.org/a_b%20c} and \verb|$x|", "http://x.org/a_b%20c and $x"),
        (r"\paragraph{Setup} We train.", "Setup. We train."),
        (
            r"\citet{lample2016neural} and others~\cite{x,y}.",
            "Lample et al. (2016) and others [2, 3].",
        ),
    ],
)
def test_prose(tmp_path, source, printed):
    assert prose(paper(tmp_path, source)) == printed


@pytest.mark.parametrize(
    ("preamble", "source", "printed"),
    [
        (r"\newcommand{\m}{Net\xspace}", r"\m is \m, \m's", "Net is Net, Net's"),
        (r"\newcommand\m[2][v1]{#2-#1}", r"\m{A} \m[v2]{B}", "A-v1 B-v2"),
        (r"\def\m#1/#2;{#2 of #1}", r"\m all/some;", "some of all"),
        (r"\def\a{x}\let\b\a\def\a{y}", r"\a\b", "yx"),
        (r"\let\old\emph\renewcommand\emph[1]{\old{#1!}}", r"\emph{a}", "a!"),
        (r"\def\make#1{\def\m##1{#1##1}}\make{a}", r"\m b", "ab"),
        (r"\expandafter\def\csname s1\endcsname{9.5}", r"\csname s1\endcsname", "9.5"),
        (r"\NewDocumentCommand\m{sO{b}m}{\IfBooleanTF{#1}{S}{}#2#3}", r"\m*{c}", "Sbc"),
        (r"\newenvironment{e}[1]{#1: }{.}", r"\begin{e}{a}b\end{e}", "a: b."),
        (r"\newif\iflong\longtrue", r"\iflong a\else b\fi", "a"),
        (r"\newtoggle{t}", r"\iftoggle{t}{a}{b}", "b"),
        (r"\def\v{2}", r"\ifnum\v>1 a\else b\fi\ifthenelse{\equal{\v}{3}}{c}{d}", "ad"),
        (r"\providecommand{\m}{a}\providecommand{\m}{b}", r"\m", "a"),
        (r"\newacronym{n}{NER}{named entity recognition}", r"\gls{n}", "NER"),
        (r"\newcommand{\note}[1]{}", r"a\note{\section{gone}}", "a"),
        (r"\excludecomment{old}", r"a\begin{old}gone\end{old}", "a"),
        (r"\def\recall{R}", r"\recall@5", "R@5"),
    ],
)
def test_macros(tmp_path, preamble, source, printed):
    assert prose(paper(tmp_path, source, preamble)) == printed


def test_sections_and_references_to_tables(tmp_path):
    document = paper(
        tmp_path,
        r"""\begin{abstract}Short.\end{abstract}
        \section{One}\label{s} See \Cref{t}, Table~\ref{t} and Section \ref{s}.
        \subsection*{Two} More.
        \appendix\setcounter{table}{0}\renewcommand{\thetable}{A\arabic{table}}
        \section{Three}
        \begin{table}\caption{C}\label{t}\begin{tabular}{l}x\end{tabular}\end{table}""",
    )
    assert [(each.heading, each.level, each.kind) for each in document.sections] == [
        ("Abstract", 1, "abstract"),
        ("One", 1, "body"),
        ("Two", 2, "body"),
        ("Three", 1, "appendix"),
    ]
    assert document.sections[1].text == "See Table A1, Table A1 and Section 1."
    assert (document.tables[0].number, document.tables[0].section) == ("A1", 3)


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (
            r"\title{\m\\ Nets\thanks{Paid.}}\author{Ada Quill$^1$, Bo Li\\Reed University}"
            r"\def\m{Tiny}",
            "",
        ),
        ("", r"\twocolumn[\icmltitle{Tiny Nets}\icmlauthor{Ada Quill}{a}\icmlauthor{Bo Li}{a}]"),
        (r"\title{Tiny Nets}\author{Ada Quill\\Oak Inc.\\a@b.org \And Bo Li\\Reed Lab}", ""),
        (r"\title{Tiny Nets}\author{Ada Quill \quad Bo Li \end{tabular}\begin{tabular}{c}}", ""),
    ],
)
def test_front_matter(tmp_path, preamble, body):
    document = paper(tmp_path, body + r"\begin{abstract}Short.\end{abstract}", preamble)
    assert (document.title, document.authors) == ("Tiny Nets", ["Ada Quill", "Bo Li"])
    assert prose(document) == "Short."


def test_every_kind_of_include(tmp_path):
    document = read_tree(
        tmp_path,
        {
            "main.tex": r"""\documentclass{article}\usepackage{mine}\def\dir{parts}\begin{document}
                \input{\dir/a}\include{b}\input c_1 \import{parts/}{d}\subfile{f}\end{document}""",
            "mine.sty": r"\newcommand{\name}{Net}\def\section{\@startsection}",
            "parts/a.tex": r"\name{}",
            "b.tex": "B\\endinput gone",
            "c_1.tex": "C",
            "parts/d.tex": r"D \input{e}",
            "parts/e.tex": "E",
            "f.tex": r"\documentclass[main]{subfiles}\begin{document}F\end{document}",
        },
    )
    assert prose(document) == "Net B C D E F"


def test_the_main_file_is_the_paper(tmp_path):
    def document(title, body):
        return rf"\documentclass{{a}}\title{{{title}}}\begin{{document}}{body}\end{{document}}"

    long = r"\begin{abstract}a\end{abstract}\section{S}" + "word " * 500
    write_tree(
        tmp_path,
        {
            "a.tex": document("Formatting Instructions for Authors", long),
            "b.tex": document("Supplementary Material", long),
            "paper.tex": document("Tiny Nets", r"\input{text}"),
            "text.tex": r"\begin{abstract}a\end{abstract}\section{S}",
        },
    )
    assert main_file(tmp_path).name == "paper.tex"
    write_tree(
        tmp_path, {"00README.json": '{"sources": [{"filename": "b.tex", "usage": "toplevel"}]}'}
    )
    assert main_file(tmp_path).name == "b.tex"


def test_a_lone_fragment_is_a_paper(tmp_path):
    assert main_file(tmp_path) is None
    assert prose(read_tree(tmp_path, {"notes.tex": r"\section{A} Text."})) == "Text."


BIBLIOGRAPHIES = {
    "main.bbl": r"""\begin{thebibliography}{1}\bibitem[{Quill(2020)}]{q} Ada Qu\'ill. 2020.
        \newblock {Tiny} nets. \newblock \emph{arXiv preprint arXiv:2001.00001}.
        \end{thebibliography}""",
    "refs.bib": r"""@misc{other, title={Uncited}}
        @article{Q, title = "{Tiny} nets", author={Qu{\'i}ll, Ada},
        year=2020, eprint={2001.00001}}""",
    "biblatex.bbl": r"""\entry{q}{article}{}\name{author}{1}{}{{{hash=1}{
        family={Qu\'{i}ll},
        familyi={Q\bibinitperiod},
        given={Ada},
        }}}\field{title}{{Tiny} nets}\field{year}{2020}\verb{eprint}
        \verb 2001.00001
        \endverb\endentry""",
}


@pytest.mark.parametrize("name", BIBLIOGRAPHIES)
def test_references(tmp_path, name):
    files = {"main.tex": r"By \citet{q}. \bibliography{refs}", name: BIBLIOGRAPHIES[name]}
    document = read_tree(tmp_path, files)
    [found] = document.references
    assert (found.key, found.title, found.authors) == ("q", "Tiny nets", ["Ada Quíll"])
    assert (found.year, found.arxiv_id) == (2020, "2001.00001")
    assert prose(document) == "By Quíll (2020)."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    source = "% note\n\\title{Café}\nnaïve\n\n9.5 ± 0.1\n".replace("\n", line_end)
    (tmp_path / "a.tex").write_bytes(source.encode(encoding))
    document = read_latex(tmp_path / "a.tex", tmp_path)
    assert (document.title, prose(document)) == ("Café", "naïve\n9.5 ± 0.1")


@pytest.mark.parametrize("definition", [r"\def\a{x\a}", r"\def\a{\b x}\def\b{\a}", r"\def\a{\a\a}"])
def test_a_recursive_macro_is_left_out(tmp_path, definition):
    document = paper(tmp_path, r"before \a{} after", definition)
    assert prose(document) == "before after"
    assert "calls itself" in document.notices[0]


def test_a_macro_that_grows_without_end_is_refused(tmp_path):
    with pytest.raises(ReadError, match="expands without end"):
        paper(tmp_path, r"\a{x}", r"\def\a#1{\a{#1#1}}")


def test_endless_nesting_is_refused(tmp_path):
    with pytest.raises(ReadError, match="nested"):
        paper(tmp_path, r"\frac{" * 400 + "}{1}" * 400)


def test_a_loop_of_includes_is_read_once(tmp_path):
    files = {"main.tex": r"\begin{document}A \input{b}\end{document}", "b.tex": r"B \input{main}"}
    document = read_tree(tmp_path, files)
    assert prose(document) == "A B"
    assert document.notices == ["main.tex is included inside itself; read once"]


def test_nothing_outside_the_folder_is_read(tmp_path):
    outside = tmp_path / "private.tex"
    outside.write_text("PRIVATE")
    folder = tmp_path / "paper"
    folder.mkdir()
    (folder / "link.tex").symlink_to(outside)
    source = r"a \input{../private} \input{link} \import{..}{private}"
    source += rf"\input{{{outside.as_posix()}}}"
    document = paper(folder, source)
    assert prose(document) == "a"
    assert document.notices[0] == "../private is not in the paper's folder; read without it"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no text"),
        (b"% only a comment", "no text"),
        (bytes(500), "not text"),
        (b"x" * 10_000_001, "10 MB"),
    ],
    ids=["empty", "comment", "binary", "huge"],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "a.tex").write_bytes(content)
    with pytest.raises(ReadError, match=cause):
        read_latex(tmp_path / "a.tex", tmp_path)
