"""A method's name as another paper would cite it."""

import re
from collections.abc import Sequence

from kgbuild.document import Document
from kgbuild.names import vocabulary
from kgbuild.names.text import key_of, tidy

_OWN_ASIDE = re.compile(
    r"(?i)[(\[] ?(?:ours?(?: method| model| approach| work)?|proposed|this (?:work|paper)) ?[)\]]"
    r"|, ours(?=\))|(?<=\()ours, ?|(?<=\w)(?: [-–] ?|, )ours$"
)
_OWN_PHRASE = re.compile(
    r"(?i)\b(?:(?:our|the) )?(?:our['’]s|ours?|proposed|this (?:work|paper|study))"
    r"(?: (?:model|method|approach|system|network|framework|algorithm|result)s?)?(?![^\W_]):?"
)
_ASIDE = re.compile(r" ?\([^()]*\)")
_YEAR = re.compile(r" ?\((?:19|20)\d\d[a-z]?\)")
_VARIANT = re.compile(r"(?i)(?:full|base|large|small|tiny|single|ensemble|final|best)(?: model)?")


def cite(authors: Sequence[str], year: int | None) -> str:
    surnames = [author.split(",")[0].split()[-1] for author in authors[:3] if author.strip(" ,")]
    names = " and ".join(surnames) if len(surnames) < 3 else f"{surnames[0]} et al."
    return f"{names} ({year})" if year else names


def by_its_authors(document: Document) -> str | None:
    """What stands for a method that has no name."""
    return cite(document.authors, document.year) if document.authors else document.title


def without_asides(label: str) -> str:
    """Without "(ours)", "(reproduced)" and a method's year."""
    label = label if re.search(r"et al| and | & ", label) else _YEAR.sub("", label)
    name = _ASIDE.sub(lambda m: "" if vocabulary.REPRODUCED.search(m[0]) else m[0], label)
    return tidy(_OWN_ASIDE.sub("", name)) or tidy(label)


def full_name(label: str, base: str, own: str) -> str:
    """`base` is what the label extends, and `own` what "Ours" means. Any of them may be empty."""
    name = without_asides(label)
    if _OWN_PHRASE.search(name) and (meant := base if _OWN_PHRASE.match(name) and base else own):
        rest = tidy(_OWN_PHRASE.sub("", name)).strip("-– ")
        named = key_of(meant) in key_of(rest) or re.match(
            r"(?i)(?:our|proposed) [A-Z]\w*[A-Z]", name
        )
        name = rest if named else tidy(_OWN_PHRASE.sub(lambda _: meant, name, count=1))
    base = without_asides(base) if not _OWN_PHRASE.fullmatch(base) else own
    if _VARIANT.fullmatch(name):
        base = base or own
    if key_of(base) in key_of(name):
        return name or base or own
    return f"{base} {name}".strip()
