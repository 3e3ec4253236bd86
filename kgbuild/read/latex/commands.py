"""What the reader knows about the commands and environments of LaTeX and its common packages.

Signatures: `s` a star, `o` [optional], `p` (optional), `m` mandatory. An unknown command prints
nothing and the groups after it print as text, so only the exceptions are listed.
"""

from kgbuild.read.latex.symbols import ACCENTS


def _signatures(table: dict[str, str], prefix: str = "\\") -> dict[str, str]:
    return {prefix + name: key for key, names in table.items() for name in names.split()}


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


# The arguments that print nothing. A group that follows them is ordinary text.
SILENT = _signatures(
    {
        "m": """bibliographystyle pagestyle thispagestyle pagenumbering hyphenation graphicspath
            hypersetup lstset tikzset pgfplotsset usetikzlibrary tcbset sisetup setcitestyle
            index glossary phantom hphantom vphantom noalign nocite urlstyle theoremstyle
            linespread setstretch stepcounter refstepcounter newlength newsavebox usebox href
            keywords keyword IEEEkeywords email emails institute affiliations orcid orcidID
            orcidlink inst IEEEauthorrefmark IEEEauthorblockA IEEEmembership authornote affaddr
            IEEEcompsocitemizethanks titlenote titlerunning authorrunning icmltitlerunning
            icmlkeywords printAffiliationsAndNotice shorttitle shortauthors runningtitle
            runningauthor editor setcopyright copyrightyear acmYear acmDOI acmISBN acmPrice
            acmBooktitle acmSubmissionID acmJournal acmVolume acmNumber acmArticle acmMonth
            settopmatter journal pdfinfo typeout message wlog selectlanguage fontfamily fontseries
            fontshape fontencoding bibinfo bibfield arabic roman alph Roman Alph value tag
            enlargethispage lhead rhead chead lfoot rfoot cfoot markright setminted special
            AtBeginDocument AtEndDocument DeclareGraphicsExtensions restylefloat floatstyle
            rowfont ulcolor setulcolor sethlcolor robustify hyphenchar citestyle corref fnref
            tnoteref thanksref pageref SetTblrInner SetRow SetColumn needspace Needspace
            cslet everypar pgfmathparse pgfkeys externaldocument includeonly addfontfeatures
            IEEEpubid dedicatory subjclass pacs preprint hyperlink hypertarget foreignlanguage
            bibitemdeclare BibitemShut EOS adjustbox textattachfile""",
        "mm": """setlength addtolength setcounter addtocounter settowidth settoheight fontsize
            markboth icmlaffiliation icmlcorrespondingauthor icmlsetsymbol numberwithin floatname
            PassOptionsToPackage DeclareUnicodeCharacter counterwithin addtocontents psfrag
            algnewcommand algrenewcommand SetKwInOut SetKwInput SetKw SetKwFunction SetKwData
            lstdefinestyle lstdefinelanguage AtBeginEnvironment pgfmathsetmacro sbox newfont
            AddToShipoutPicture DeclareCaptionFont""",
        "mmm": "crefname Crefname addcontentsline DeclarePairedDelimiter SetKwComment",
        "mmmm": "usefont DeclareMathSymbol newfloat",
        "mmmmm": "DeclareMathAlphabet DeclareSymbolFont patchcmd SetFigFont",
        "mmmmmm": "SetMathAlphabet",
        "o": """ pagebreak nopagebreak nolinebreak addlinespace smash
            hyperref authornotemark printbibliography""",
        "oo": "makebox framebox",
        "om": """color textcolor colorbox cellcolor pagecolor arrayrulecolor rotatebox todo
            affiliation affil address thanks ead cortext fntext tnotetext ccsdesc Description
            marginpar marginnote fancyhead fancyfoot fancyhf setlist lstinputlisting tikz
            acmConference includepdf pdfbookmark floatsetup newgeometry geometry received
            documentclass documentstyle contour""",
        "omm": "rule fcolorbox inputminted pgfplotstableread colorlet",
        "omoo": "rowcolor columncolor",
        "ommm": "definecolor providecolor",
        "sommm": "rowcolors",
        "som": "captionsetup",
        "sm": "vspace",
        "smm": "resizebox",
        "mo": "scalebox newcounter",
        "moo": "raisebox",
        "ooom": "parbox",
        "smomo": "newtheorem",
        "omoom": "newtcolorbox newtcbox",
        "p": "put",
    }
)

# Commands followed by a bare length or number: `\vskip 2pt`, `\tabcolsep=3pt`.
REGISTERS = _commands("""vskip hskip kern mkern mskip tabcolsep arraycolsep parindent parskip
    baselineskip itemsep topsep parsep fboxsep fboxrule arrayrulewidth doublerulesep extrarowheight
    aboverulesep belowrulesep abovecaptionskip belowcaptionskip abovedisplayskip belowdisplayskip
    textfloatsep floatsep intextsep columnsep looseness penalty pdfoutput pdfminorversion tolerance
    hyphenpenalty widowpenalty clubpenalty hbadness vbadness hfuzz emergencystretch raise lower
    textwidth textheight linewidth columnwidth hsize topmargin oddsidemargin evensidemargin
    leftskip rightskip hangindent hangafter spacefactor hrule vrule hbox vbox setbox medmuskip
    thickmuskip thinmuskip dimexpr numexpr interlinepenalty""")

PARENTHETICAL_CITES = _commands("""cite citep Citep citealp parencite autocite footcite supercite
    citenum shortcite onlinecite upcite citeyearpar cites citeNP Cite""")
TEXTUAL_CITES = _commands("citet Citet newcite textcite Textcite citealt citeN citeA namecite")
CITES = PARENTHETICAL_CITES | TEXTUAL_CITES | _commands("citeauthor Citeauthor citeyear")
NAMED_REFS = _commands("autoref Autoref cref Cref vref Vref")
REFS = NAMED_REFS | _commands("ref eqref subref labelcref")
HEADINGS = {"\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
TITLES = _commands("title icmltitle mlsystitle aistatstitle sysmltitle Title TITLE")
AUTHORS = _commands("author icmlauthor mlsysauthor aistatsauthor name Author authors")
BOLD_TEXT = _commands("textbf mathbf bm boldsymbol pmb bold mathbold textbfit")
BOLD_SWITCHES = _commands("bf bfseries boldmath")
PLAIN_SWITCHES = _commands("mdseries normalfont unboldmath")
SIZES = _commands("tiny scriptsize footnotesize small scriptstyle scriptscriptstyle smaller")
RULES = _signatures(
    {
        "": "hline",
        "o": "toprule midrule bottomrule hdashline",
        "m": "Xhline hlineB hhline",
        "mmm": "specialrule",
    }
)
PARTIAL_RULES = _signatures({"opm": "cmidrule cline", "mo": "cdashline", "mm": "Xcline clineB"})
ROW_ENDS = _commands("\\ tabularnewline cr crcr")
SUBFLOATS = _commands("subfloat subfigure subtable")
FOOTNOTES = _commands("footnote tablefootnote footnotetext")

# Commands that become nodes of the tree, with their arguments.
NODES = (
    dict.fromkeys(CITES, "soom")
    | dict.fromkeys(REFS, "sm")
    | dict.fromkeys([*HEADINGS, "\\paragraph", "\\subparagraph", "\\caption"], "som")
    | dict.fromkeys([*TITLES, *AUTHORS, *FOOTNOTES], "som")
    | dict.fromkeys([*BOLD_TEXT, *ACCENTS, "^", "_"], "m")
    | dict.fromkeys([*BOLD_SWITCHES, *PLAIN_SWITCHES, *SIZES, *ROW_ENDS, "&"], "")
    | dict.fromkeys(SUBFLOATS, "oom")
    | RULES
    | PARTIAL_RULES
    | _signatures(
        {
            "": """par appendix appendices and And AND endfirsthead endhead endfoot endlastfoot
                newblock maketitle""",
            "o": "item footnotemark",
            "m": "captiontype date abstract ding tnote MakeUppercase uppercase MakeLowercase lowercase",
            "sm": "hspace",
            "om": "label bibitem SetCell Block num",
            "som": "subcaption includegraphics",
            "mm": "frac nicefrac subcaptionbox",
            "mmm": "multicolumn",
            "smom": "captionof",
            "omomom": "multirow",
        }
    )
)

# Environments, with the arguments that follow `\begin{name}`. A table's last is its column list.
TABULARS = _signatures(
    {
        "om": "tabular longtable supertabular xtabular array tblr longtblr talltblr booktabs",
        "mom": "tabular* tabularx tabulary xltabular longtable*",
        "omo": "NiceTabular",
        "momo": "NiceTabular* NiceTabularX",
        "m": "tabu longtabu",
    },
    prefix="",
)
TABLE_FLOATS = _signatures(
    {
        "o": "table table* sidewaystable sidewaystable* margintable",
        "oo": "SCtable SCtable*",
        "omom": "wraptable",
    },
    prefix="",
)
FIGURE_FLOATS = _signatures(
    {
        "o": "figure figure* sidewaysfigure sidewaysfigure* marginfigure teaserfigure strip",
        "oo": "SCfigure SCfigure*",
        "omom": "wrapfigure",
    },
    prefix="",
)
SUBFLOAT_ENVIRONMENTS = _signatures({"ooom": "subtable subfigure"}, prefix="")
ENVIRONMENTS = (
    TABULARS
    | TABLE_FLOATS
    | FIGURE_FLOATS
    | SUBFLOAT_ENVIRONMENTS
    | _signatures(
        {
            "": "abstract document center flushleft flushright small footnotesize scriptsize quote",
            "m": "thebibliography adjustbox spacing multicols turn rotate otherlanguage",
            "mm": "adjustwidth list CJK CJK*",
            "om": "varwidth",
            "ooom": "minipage",
        },
        prefix="",
    )
)
# Display maths, drawings, pseudo-code and front matter: nothing in them is prose.
_SKIPPED = """equation align alignat flalign eqnarray gather multline displaymath IEEEeqnarray dmath
    tikzpicture tikzcd picture pspicture overpic forest dependency algorithm algorithmic listing
    keywords keyword IEEEkeywords IEEEbiography IEEEbiographynophoto highlights prooftree"""
SKIPPED_ENVIRONMENTS = frozenset(name + star for name in _SKIPPED.split() for star in ("", "*"))

# Commands that are short for others. The paper's own definitions replace these.
PRELUDE = r"""
\def\etal{et al.\xspace}\def\eg{e.g.\xspace}\def\ie{i.e.\xspace}\def\etc{etc.\xspace}
\def\vs{vs.\xspace}\def\wrt{w.r.t.\xspace}\def\cf{cf.\xspace}\def\Eg{E.g.\xspace}\def\Ie{I.e.\xspace}
\def\tablename{Table}\def\figurename{Figure}\def\bgroup{\begingroup}\def\egroup{\endgroup}
\def\textsuperscript{^}\def\textsubscript{_}\def\sp{^}\def\sb{_}
\def\dfrac{\frac}\def\tfrac{\frac}\def\sfrac{\nicefrac}\def\numprint{\num}\def\tablenum{\num}
\def\texorpdfstring#1#2{#1}\def\enquote#1{``#1''}\def\IEEEPARstart#1#2{#1#2}\def\say#1{``#1''}
\def\addr{\\}\def\Abstract{\abstract}\def\citename#1{#1 }\def\natexlab#1{#1}\def\doi#1{doi:#1}
\def\citeauthoryear#1#2{#1 #2 }\def\IEEEauthorblockN#1{\and#1\and}
\def\tbl#1#2{\caption{#1}#2}\def\processtable#1#2#3{\caption{#1}#2#3}\def\topcaption{\caption}
\def\tabcaption{\captionof{table}}\def\figcaption{\captionof{figure}}\def\tablecaption{\caption}
\def\thickhline{\hline}\def\shline{\hline}\def\Hline{\hline}\def\botrule{\hline}\def\colrule{\hline}
\def\tabref#1{Table~\ref{#1}}\def\figref#1{Figure~\ref{#1}}\def\secref#1{Section~\ref{#1}}
\def\epsfig{\includegraphics}\def\epsfbox{\includegraphics}\def\includesvg{\includegraphics}
\def\@gobble#1{}\def\@firstoftwo#1#2{#1}\def\@secondoftwo#1#2{#2}\def\@empty{}\def\empty{}
\newcommand\showeprint[2][]{arXiv:#2}
\newcommand\makecell[2][]{{#2}}\newcommand\thead[2][]{{#2}}\newcommand\shortstack[2][]{{#2}}
\newcommand\Centerstack[2][]{{#2}}\newcommand\pbox[3][]{{#3}}\newcommand\stackon[3][]{#3 #2}
\NewDocumentCommand\multirowcell{moom}{\multirow{#1}{*}{#4}}
\newcommand\diagbox[3][]{#2 / #3}\newcommand\backslashbox[3][]{#2 / #3}
\newcommand\slashbox[3][]{#2 / #3}\def\diaghead(#1)#2#3#4{#3 / #4}
\newcommand\SI[3][]{\num[#1]{#2} #3}\newcommand\qty[3][]{\num[#1]{#2} #3}\newcommand\si[2][]{#2}
\newcommand\ttabbox[3][]{\begin{minipage}{}\def\@captype{table}#2#3\end{minipage}}
\newcommand\capbtabbox{\ttabbox}
\newcommand\ffigbox[3][]{\begin{minipage}{}\def\@captype{figure}#2#3\end{minipage}}
"""
