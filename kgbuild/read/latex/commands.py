"""What the reader knows about the commands and environments of LaTeX and its common packages.

Signatures: `s` a star, `o` [optional], `p` (optional), `m` mandatory. An unknown command prints
nothing and the groups after it print as text, so only the exceptions are listed.
"""

from kgbuild.read.latex.symbols import ACCENTS


def _signatures(table: dict[str, str], prefix: str = "\\") -> dict[str, str]:
    return {prefix + name: key for key, names in table.items() for name in names.split()}


def named(names: str) -> frozenset[str]:
    """The commands with these names, which are given without their backslashes."""
    return frozenset("\\" + name for name in names.split())


# The arguments that print nothing. A group that follows them is ordinary text.
SILENT = _signatures(
    {
        "m": """acmArticle acmBooktitle acmDOI acmISBN acmJournal acmMonth acmNumber acmPrice
            acmSubmissionID acmVolume acmYear addfontfeatures addinstitution adjustbox affaddr
            affiliations Alph alph arabic AtBeginDocument AtEndDocument authornote authorrunning
            bibfield bibinfo bibitemdeclare BibitemShut bibliographystyle biboptions cfoot chead
            citestyle CopyrightYear copyrightyear corref correspondingauthor cslet
            DeclareGraphicsExtensions dedicatory editor email emails enlargethispage EOS everypar
            externaldocument extracolsep floatstyle fnref fontencoding fontfamily fontseries
            fontshape foreignlanguage fpeval glossary graphicspath hphantom href hyperlink
            hypersetup hypertarget hyphenation hyphenchar icmlkeywords icmltitlerunning
            IEEEauthorblockA IEEEauthorrefmark IEEEcompsocitemizethanks IEEEkeywords IEEEmembership
            IEEEpubid includeonly index inst institute isbn journal journalname keyword keywords
            lfoot lhead linespread lstset markright message Needspace needspace newlength newsavebox
            noalign nocite numberofauthors orcid orcidID orcidlink overset pacs pagenumbering
            pageref pagestyle pdfinfo pgfkeys pgfmathparse pgfplotsset phantom preprint
            printAffiliationsAndNotice refstepcounter reportnumber restylefloat rfoot rhead
            robustify Roman roman rowfont runningauthor runninghead runningtitle selectlanguage
            setcitestyle SetColumn SetCommentSty setcopyright setenumerate sethlcolor setitemize
            setminted SetRow setstretch SetTblrInner settopmatter setulcolor shortauthors shorttitle
            sout special stackrel stepcounter subjclass tag tcbset textattachfile Thanks thanksref
            theoremstyle thispagestyle tikzset titlenote titlerunning tnoteref typeout ulcolor
            underset urlstyle usebox usepgfplotslibrary usetikzlibrary value vphantom wlog""",
        "mm": """addtocontents addtolength AddToShipoutPicture algnewcommand
            algrenewcommand AtBeginEnvironment conferenceinfo Crefformat crefformat
            DeclareCaptionFont DeclareCaptionStyle DeclareUnicodeCharacter floatname fontsize FPeval
            icmlaffiliation icmlcorrespondingauthor icmlsetsymbol LetLtxMacro lstdefinelanguage
            lstdefinestyle markboth newfont PassOptionsToPackage pgfmathsetlengthmacro
            pgfmathsetmacro pgfmathtruncatemacro psfrag sbox SetKw SetKwData SetKwFunction
            SetKwInOut SetKwInput setlength settoheight settowidth ShortHeadings""",
        "mmm": """addcontentsline Crefname crefname DeclarePairedDelimiter newlist SetKwComment
            useunder""",
        "mmmm": "DeclareMathSymbol newfloat usefont",
        "mmmmm": "DeclareMathAlphabet DeclareSymbolFont patchcmd SetFigFont",
        "mmmmmm": "SetMathAlphabet",
        "o": """addlinespace authornotemark hyperref nolinebreak nopagebreak pagebreak
            printbibliography smash""",
        "oo": "framebox makebox",
        "om": """acmConference address affil affiliation arrayrulecolor ccsdesc cellcolor color
            colorbox contour cortext Description documentstyle ead fancyfoot fancyhead
            fancyhf floatsetup fntext geometry includepdf lstinputlisting marginnote marginpar
            newgeometry pagecolor pdfbookmark received rotatebox setlist textcolor thanks tikz
            tnotetext todo""",
        "omm": "colorlet fcolorbox inputminted pgfplotstableread rule",
        "omoo": "columncolor rowcolor",
        "ommm": "definecolor providecolor",
        "sommm": "rowcolors",
        "sm": "vspace",
        "smm": "resizebox",
        "smmmm": "titlespacing",
        "mo": "newcounter scalebox",
        "moo": "raisebox",
        "ooom": "parbox",
        "smomo": "newtheorem",
        "omoom": "newtcbox newtcolorbox",
        "p": "put",
    }
)

# Commands followed by a bare length or number: `\vskip 2pt`, `\tabcolsep=3pt`.
REGISTERS = named("""vskip hskip kern mkern mskip tabcolsep arraycolsep parindent parskip
    baselineskip itemsep topsep parsep fboxsep fboxrule arrayrulewidth doublerulesep extrarowheight
    aboverulesep belowrulesep abovecaptionskip belowcaptionskip abovedisplayskip belowdisplayskip
    textfloatsep floatsep intextsep columnsep looseness penalty pdfoutput pdfminorversion tolerance
    hyphenpenalty widowpenalty clubpenalty hbadness vbadness hfuzz emergencystretch raise lower
    textwidth textheight linewidth columnwidth hsize topmargin oddsidemargin evensidemargin
    leftskip rightskip hangindent hangafter spacefactor hrule vrule hbox vbox setbox medmuskip
    thickmuskip thinmuskip dimexpr numexpr interlinepenalty""")

PARENTHETICAL_CITES = named("""cite citep Citep citealp parencite autocite footcite supercite
    citenum shortcite onlinecite upcite citeyearpar cites citeNP Cite""")
TEXTUAL_CITES = named("citet Citet newcite textcite Textcite citealt citeN citeA namecite")
CITES = PARENTHETICAL_CITES | TEXTUAL_CITES | named("citeauthor Citeauthor citeyear")
NAMED_REFS = named("autoref Autoref cref Cref vref Vref")
REFS = NAMED_REFS | named("ref eqref subref labelcref")
HEADINGS = {"\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
TITLES = named("title icmltitle mlsystitle aistatstitle sysmltitle Title TITLE")
AUTHORS = named("author aistatsauthor name Author authors")
BOLD_TEXT = named("textbf mathbf bm boldsymbol pmb bold mathbold textbfit")
BOLD_SWITCHES = named("bf bfseries boldmath")
PLAIN_SWITCHES = named("mdseries normalfont unboldmath")
SIZES = named("tiny scriptsize footnotesize small scriptstyle scriptscriptstyle smaller")
RULES = _signatures(
    {
        "": "hline",
        "o": "toprule midrule bottomrule hdashline",
        "m": "Xhline hlinewd hlineB hhline",
        "mmm": "specialrule",
    }
)
PARTIAL_RULES = _signatures({"opm": "cmidrule cline", "mo": "cdashline", "mm": "Xcline clineB"})
ROW_ENDS = named("\\ tabularnewline cr crcr")
SUBFLOATS = named("subfloat subfigure subtable")
FOOTNOTES = named("footnote tablefootnote footnotetext")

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
                newblock maketitle ContinuedFloat""",
            "o": "item footnotemark",
            "m": """captiontype tablenumbering sisetup date abstract ding tnote MakeUppercase
                uppercase MakeLowercase lowercase""",
            "sm": "hspace",
            "om": "label bibitem SetCell Block num",
            "som": "subcaption captionsetup includegraphics",
            "mm": "setcounter addtocounter frac nicefrac subcaptionbox",
            "smm": "numberwithin counterwithin",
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
FLOATS = TABLE_FLOATS | FIGURE_FLOATS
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
\def\addauthor#1#2#3{\author{#1}}\def\adjincludegraphics{\includegraphics}
\def\icmlauthor#1#2{\author{#1}}\def\mlsysauthor{\icmlauthor}
\def\addr{\\}\def\Abstract{\abstract}\def\citename#1{#1 }\def\natexlab#1{#1}\def\doi#1{doi:#1}
\def\citeauthoryear#1#2{#1 #2 }\def\IEEEauthorblockN#1{\and#1\and}
\def\tbl#1#2{\caption{#1}#2}\def\processtable#1#2#3{\caption{#1}#2#3}\def\topcaption{\caption}
\def\tabcaption{\captionof{table}}\def\figcaption{\captionof{figure}}\def\tablecaption{\caption}
\def\thickhline{\hline}\def\shline{\hline}\def\Hline{\hline}\def\botrule{\hline}\def\colrule{\hline}
\def\tabref#1{Table~\ref{#1}}\def\figref#1{Figure~\ref{#1}}\def\secref#1{Section~\ref{#1}}
\def\epsfig{\includegraphics}\def\epsfbox{\includegraphics}\def\includesvg{\includegraphics}
\def\csvautotabular{\includegraphics}\def\csvautobooktabular{\includegraphics}
\def\pgfplotstabletypeset{\includegraphics}
\def\xout{\sout\def\DIFdel{\sout}\def\DIFdelFL{\sout}
\newcommand\deleted[2][]{}\newcommand\replaced[3][]{#2}
\def\@gobble#1{}\def\@firstoftwo#1#2{#1}\def\@secondoftwo#1#2{#2}\def\@empty{}\def\empty{}
\newcommand\showeprint[2][]{arXiv:#2}
\NewDocumentCommand\makecell{som}{{#3}}\def\thead{\makecell}\newcommand\shortstack[2][]{{#2}}
\newcommand\Centerstack[2][]{{#2}}\newcommand\pbox[3][]{{#3}}\newcommand\stackon[3][]{#3 #2}
\NewDocumentCommand\multirowcell{moom}{\multirow{#1}{*}{#4}}
\newcommand\diagbox[3][]{#2 / #3}\newcommand\backslashbox[3][]{#2 / #3}
\newcommand\slashbox[3][]{#2 / #3}\def\diaghead(#1)#2#3#4{#3 / #4}
\newcommand\SI[3][]{\num[#1]{#2} #3}\newcommand\qty[3][]{\num[#1]{#2} #3}\newcommand\si[2][]{#2}
\newcommand\ttabbox[3][]{\begin{minipage}{}\def\@captype{table}#2#3\end{minipage}}
\newcommand\capbtabbox{\ttabbox}
\newcommand\ffigbox[3][]{\begin{minipage}{}\def\@captype{figure}#2#3\end{minipage}}
"""
