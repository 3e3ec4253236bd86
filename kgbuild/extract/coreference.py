"""Group a paper's mentions into entities: equal spellings, definitions, then learned pairs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz

from kgbuild.extract.spans import Span, initials, name_key, name_tokens
from kgbuild.extract.words import Words
from kgbuild.forest import Features, Forest

_SAME = 0.6  # above even odds, because a wrong merge gives mentions another thing's ID
_PARTNERS = 8  # for each word of a name, so that the pairs grow in step with the paper
_BRACKETED_END = re.compile(r"(.+?) ?\( ?([^()]+?) ?\)?")


@dataclass(eq=False)
class Form:
    """The mentions of one type that are spelled alike."""

    type: int
    key: str
    tokens: tuple[str, ...]
    initials: str
    spans: list[Span] = field(default_factory=list)
    wordings: Counter[str] = field(default_factory=Counter)
    defined_as: list["Form"] = field(default_factory=list)  # by "long form (short form)"

    @cached_property
    def salience(self) -> float:
        return sum(span.salience for span in self.spans) / len(self.spans)

    @cached_property
    def capitals(self) -> int:
        return sum(map(str.isupper, self.wordings.most_common(1)[0][0]))

    @cached_property
    def versions(self) -> set[str]:
        """What tells `KITTI 2012` from `KITTI 2015`, and `UNet++` from `UNet`."""
        return {token[-2:] for token in self.tokens if not token.isalpha()}


@dataclass(eq=False)
class Cluster:
    forms: list[Form]  # the commonest first
    likeness: float = 0.0  # the best chance that it is a commoner cluster after all

    @cached_property
    def spans(self) -> list[Span]:
        return sorted(span for form in self.forms for span in form.spans)

    @property
    def type(self) -> int:
        return self.forms[0].type

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for form in self.forms for name, _ in form.wordings.most_common())


def find_forms(words: Words, spans: Sequence[Span]) -> list[Form]:
    """The commonest first."""
    forms: dict[tuple[int, str], Form] = {}
    definitions = []
    for span in spans:
        wording = words.wording(span.first, span.stop)
        bracketed = _BRACKETED_END.fullmatch(wording)
        if bracketed and _abbreviates(bracketed[2], bracketed[1]):
            wording = bracketed[1]
            definitions.append((span.type, wording, bracketed[2]))
        elif (after := words.between(span.stop, span.stop + 8))[:1] == ["("]:
            inside = re.split(r"[),;]", " ".join(after[1:]))[0].strip()
            if _abbreviates(inside, wording) or _abbreviates(wording, inside):
                definitions.append((span.type, wording, inside))
        key = name_key(wording) or wording
        if (form := forms.get((span.type, key))) is None:
            form = Form(span.type, key, name_tokens(wording) or (wording,), initials(wording))
            forms[span.type, key] = form
        form.spans.append(span)
        form.wordings[wording] += 1
    for kind, name, bracket in definitions:
        one, other = forms.get((kind, name_key(name))), forms.get((kind, name_key(bracket)))
        if one and other and one is not other:
            one.defined_as.append(other)
            other.defined_as.append(one)
    return sorted(forms.values(), key=lambda form: -len(form.spans))


def _abbreviates(short: str, long: str) -> bool:
    """Whether `short` has capitals, and all its letters come in order in `long`."""
    letters, rest = name_key(short), iter(long.lower())
    return (
        sum(map(str.isupper, short)) >= 2
        and 0 < 1.5 * len(letters) < len(name_key(long))
        and letters[0] in (token[0] for token in name_tokens(long))
        and all(letter in rest for letter in letters.removesuffix("s") if letter.isalpha())
    )


def candidate_pairs(forms: Sequence[Form]) -> Iterator[tuple[Form, Form]]:
    """(commoner, rarer) forms of one type that share a word, an opening or initials."""
    seen: dict[tuple[int, str], list[Form]] = defaultdict(list)
    for form in forms:
        handles = [*form.tokens, form.key, form.key[:4], form.initials]
        buckets = [seen[form.type, handle] for handle in dict.fromkeys(handles) if len(handle) > 1]
        for other in dict.fromkeys(other for bucket in buckets for other in bucket):
            yield other, form
        for bucket in buckets:
            if len(bucket) < _PARTNERS:
                bucket.append(form)


def pair_features(common: Form, rare: Form) -> Features:
    ours, theirs = set(common.tokens), set(rare.tokens)
    return {
        "type": common.type,
        "shared": len(ours & theirs),
        "only_common": len(ours - theirs),
        "only_rare": len(theirs - ours),
        "similarity": fuzz.ratio(common.key, rare.key),
        "rare_starts": rare.key.startswith(common.key),
        "rare_ends": rare.key.endswith(common.key),
        "rare_inside": rare.key in common.key,
        "same_first": common.tokens[0] == rare.tokens[0],
        "same_last": common.tokens[-1] == rare.tokens[-1],
        "initials": common.key == rare.initials or rare.key == common.initials,
        "initials_similarity": max(
            fuzz.ratio(common.key, rare.initials), fuzz.ratio(rare.key, common.initials)
        ),
        "defined": rare in common.defined_as,
        "versions": (common.versions != rare.versions)
        * (1 + bool(common.versions and rare.versions)),
        "common_count": len(common.spans),
        "rare_count": len(rare.spans),
        "common_length": len(common.key),
        "rare_length": len(rare.key),
        "common_capitals": common.capitals,
        "rare_capitals": rare.capitals,
    }


def find_clusters(forms: Sequence[Form], forest: Forest) -> list[Cluster]:
    """Each form joins a commoner one or starts a cluster. The commonest cluster comes first."""
    pairs = list(candidate_pairs(forms))
    chances = forest.probabilities([pair_features(*pair) for pair in pairs]).tolist()
    partners: dict[Form, list[tuple[float, Form]]] = defaultdict(list)
    for (common, rare), chance in zip(pairs, chances, strict=True):
        partners[rare].append((chance, common))

    cluster_of: dict[Form, Cluster] = {}
    for form in forms:
        options = sorted(partners[form], key=lambda option: -option[0])
        homes = [cluster_of[other] for other in form.defined_as if other in cluster_of] + [
            cluster_of[other]
            for chance, other in options
            if chance > _SAME
            and other.versions == form.versions
            and _leads(other, cluster_of[other])
        ]
        cluster_of[form] = homes[0] if homes else Cluster([], options[0][0] if options else 0.0)
        cluster_of[form].forms.append(form)
    return sorted(dict.fromkeys(cluster_of.values()), key=lambda cluster: -len(cluster.spans))


def _leads(form: Form, cluster: Cluster) -> bool:
    """Only a cluster's main name draws others in, so that likeness does not chain."""
    return form is cluster.forms[0] or form in cluster.forms[0].defined_as
