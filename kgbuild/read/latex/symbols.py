"""Commands that stand for characters."""

import unicodedata


def _pairs(table: str, padding: str = "") -> dict[str, str]:
    words = table.split()
    return {
        "\\" + name: padding + text + padding
        for names, text in zip(words[::2], words[1::2], strict=True)
        for name in names.split(",")
    }


def _greek() -> dict[str, str]:
    names = (
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
        "tau upsilon phi chi psi omega"
    )
    letters = {}
    for name in names.split():
        small = unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}")
        for prefix in ("", "var", "up", "text"):
            letters[f"\\{prefix}{name}"] = small
            letters[f"\\{prefix}{name.title()}"] = small.upper()
    return letters


_CHARACTERS = """
    % %  & &  $ $  # #  _,textunderscore _  {,lbrace,textbraceleft {  },rbrace,textbraceright }
    textbackslash,backslash,setminus \\  textasciitilde,texttildelow,sim,thicksim ~
    textasciicircum ^  |,Vert,lVert,rVert,parallel ‖  vert,lvert,rvert,mid,textbar |
    pm,textpm,mypm ±  mp ∓  times,texttimes ×  div ÷  cdot,textperiodcentered,centerdot ·
    ast,textasteriskcentered *  star,bigstar,FiveStar ⋆  dag,dagger,textdagger †
    ddag,ddagger,textdaggerdbl ‡  S,textsection,mathsection §  P,textparagraph,mathparagraph ¶
    circ,textopenbullet,Circle ∘  bullet,textbullet,CIRCLE •  degree,textdegree °  prime ′
    diamond,Diamond,lozenge,diamondsuit ◇  blacklozenge ◆  spadesuit ♠  clubsuit ♣  heartsuit ♡
    sharp ♯  flat ♭  natural ♮  triangle,vartriangle,bigtriangleup △  blacktriangle ▲
    triangledown,bigtriangledown ▽  blacktriangledown ▼  square,Box □  blacksquare ■
    triangleright,rhd ▷  triangleleft,lhd ◁  bigcirc ○
    checkmark,Checkmark,CheckmarkBold,cmark,faCheck,surd,CheckedBox ✓
    xmark,XSolid,XSolidBrush,XSolidBold,faTimes ✗
    uparrow,textuparrow,Uparrow ↑  downarrow,textdownarrow,Downarrow ↓  nearrow ↗  searrow ↘
    rightarrow,to,textrightarrow,longrightarrow,shortrightarrow,xrightarrow →  mapsto ↦
    leftarrow,gets,textleftarrow,longleftarrow ←  leftrightarrow,longleftrightarrow ↔
    Rightarrow,implies,Longrightarrow ⇒  Leftarrow ⇐  Leftrightarrow,iff ⇔  hookrightarrow ↪
    dots,ldots,cdots,textellipsis,dotsc,dotsb,hdots ...  vdots ⋮  textendash –  textemdash —
    textminus -  textless,lt <  textgreater,gt >  langle ⟨  rangle ⟩  lfloor ⌊  rfloor ⌋
    lceil ⌈  rceil ⌉  lbrack [  rbrack ]  slash,textfractionsolidus /  colon :  percent %
    textquotesingle,textquoteright,rq '  textquoteleft,lq ‘  textquotedblleft “
    textquotedblright ”  textquotedbl "  guillemotleft «  guillemotright »  textperthousand ‰
    infty ∞  partial ∂  nabla ∇  ell ℓ  sum ∑  prod ∏  int ∫  sqrt √  forall ∀  exists ∃  neg,lnot ¬
    emptyset,varnothing ∅  top ⊤  bot,perp ⊥  hbar ℏ  oplus,bigoplus ⊕  otimes ⊗  odot ⊙  ominus ⊖
    copyright,textcopyright ©  textregistered ®  texttrademark ™  pounds £  euro,texteuro €
    textdollar $  ss ß  o ø  O Ø  l ł  L Ł  ae æ  AE Æ  oe œ  OE Œ  aa å  AA Å  i,imath i  j j
    dj đ  DJ Đ  LaTeX,LaTeXe LaTeX  TeX TeX  BibTeX BibTeX  micro μ  milli m  kilo k  mega M  giga G
    second s  meter,metre m  hertz Hz  byte B  hour h  minute min  decibel dB  per /  centi c
"""
_RELATIONS = """
    leq,le,leqslant ≤  geq,ge,geqslant ≥  neq,ne ≠  approx,thickapprox ≈  simeq ≃  equiv ≡  ll ≪
    gg ≫  in ∈  notin ∉  subset ⊂  subseteq ⊆  supset ⊃  supseteq ⊇  cup,bigcup ∪  cap,bigcap ∩
    wedge,land ∧  vee,lor ∨  propto ∝  cong ≅  triangleq,coloneqq =  models ⊨  vdash ⊢  prec ≺
    succ ≻  lesssim ≲  gtrsim ≳  log log  ln ln  exp exp  sin sin  cos cos  tan tan  tanh tanh
    max max  min min  arg arg  lim lim  sup sup  inf inf  det det  dim dim  Pr Pr  bmod,mod mod
"""
_SPACES = ", ; : > thinspace space nobreakspace newline linebreak break medspace thickspace indent"
_WIDE_SPACES = "quad qquad enspace enskip hfill hfil hss dotfill"
WIDE_SPACE = "\u2003"

SYMBOLS = (
    _greek()
    | _pairs(_CHARACTERS)
    | _pairs(_RELATIONS, " ")
    | {"\\" + name: "\xa0" for name in [*_SPACES.split(), " ", "\t"]}
    | {"\\" + name: WIDE_SPACE for name in _WIDE_SPACES.split()}
    | {"~": "\xa0"}
)

ACCENTS = _pairs(
    "' \u0301 ` \u0300 ^ \u0302 \" \u0308 ~ \u0303 = \u0304 . \u0307 u \u0306 v \u030c H \u030b "
    "c \u0327 k \u0328 r \u030a d \u0323"
)


def dingbat(number: int) -> str:
    """The character of pifont's `\\ding{number}`."""
    if 172 <= number <= 211:
        return chr(ord("①") + (number - 172) % 10)
    if 51 <= number <= 56:
        return "✓" if number <= 52 else "✗"
    return "⋆" if 72 <= number <= 80 else chr(0x2700 + number - 32) if 33 <= number <= 126 else "•"
