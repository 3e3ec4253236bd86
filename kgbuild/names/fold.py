"""Keys that the spellings of one name share: `CoNLL03` and `CoNLL 2003`, `Acc.` and `Accuracy`."""

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kgbuild.extraction import EntityType

_CITATION = re.compile(r"\[[\d,;\s–-]+\]|\([^()]{0,60}(?:et al|, (?:19|20)\d\d)[^()]{0,20}\)")
_ABBREVIATION = re.compile(r"(.{4,}?)\s*\(([A-Za-z][\w-]{1,11})\)")
_ARROWS = re.compile(r"\(\s*[↑↓⇑⇓]\s*\)|[↑↓⇑⇓†‡]")
_VERSION_MARK = re.compile(r"(?:(?<![a-z])|(?<=[a-z]{3}))v\.?(?=\d)")
_POINT_ZERO = re.compile(r"(?<=\d)\.0(?!\d)")
_CENTURY = re.compile(r"(?<![\d.])(?:19(?=9\d)|20(?=[0-2]\d))(?=\d\d(?![\dx]))(?<!imagenet 20)")
_NOT_KEY = re.compile(r"(?<=\d)(\.)(?=\d)|[^a-z0-9]")
_DATASET_NOUN = re.compile(r"^the\s+|\s+(?:data\s?sets?|benchmarks?|corpus|database)$")
_TASK_NOUN = re.compile(r"^the\s+|\s+(?:tasks?|problems?)$")
_METHOD_NOUN = re.compile(r"^the\s+|\s+(?:models?|methods?|algorithms?)$")
_PLURAL = re.compile(r"(?<=[a-z]{3}[^siu\W\d])s$|(?<=[A-Z]{2})s$")
_SYMBOLS = {"+": " plus ", "×": "x", "&": " and ", "→": " to ", "#": " number "}
_MARKS = {"*": "star", "†": "dagger", "‡": "doubledagger"}
_SPECIAL = re.compile(r"[+&#\x80-\U0010ffff]")

# Each entry rewrites some ways to write a part of a metric's name as one word.
_METRIC_WORDS = [
    (re.compile(rf"\b(?:{spellings})\b"), f" {word} ")
    for word, spellings in (
        ("wer", "word error rates?"),
        ("cer", "character error rates?"),
        ("pher", "phone(?:me)? error rates?(?: per)?|^per$"),
        ("pa mpjpe", "p mpjpe|pmpjpe"),
        ("eer", "equal error rates?"),
        ("rmse", "root mean squared? error"),
        ("mse", "mean squared? error"),
        ("mae", "mean absolute error"),
        ("map", "mean average precision|mean ap|m ap"),
        ("ap", "average precision"),
        ("ap small", "ap ?s"),
        ("ap medium", "apm"),
        ("ap large", "ap ?l"),
        ("iou", "intersection over union|io u|iu"),
        ("miou", "mean +iou|m +iou|miu"),
        ("mrr", "mean reciprocal rank"),
        ("mr", "mean rank|mnr|meanr"),
        ("median rank", "medr|mdr"),
        ("em", "exact match"),
        ("auc", "auroc|au roc|auc roc|roc auc|rocauc|area under (?:the )?(?:roc )?curve"),
        ("fid", "frechet inception distance"),
        ("is", "inception score"),
        ("psnr", "peak signal to noise ratio"),
        ("nmi", "normali[sz]ed mutual information"),
        ("mcc", "matthews?(?: s)? corr(?:elation)?(?: coefficient)?"),
        ("bpc", "bits? per char(?:acter)?"),
        ("bpd", "bits? (?:per )?dim(?:ension)?"),
        ("fone", "f 1(?: measure)?|f measure|f score|fscore"),
        ("dice", "dsc|dice (?:similarity )?coefficient"),
        ("accuracy", "accs?|accu|accuracies|percentage correct"),
        ("error", "percentage error|err(?:ors?)?(?: rates?)?"),
        ("perplexity", "ppl|perplexities"),
        ("precision", r"prec|p(?= \d)"),
        ("recall", r"rec|r(?= at \d)"),
        ("hits", r"hit|h(?= (?:at )?\d)"),
        ("bleu", r"b(?= (?:at )?[1-4]$)"),
        ("rouge l", "rl|rougel"),
        ("rouge", "rg|r(?= l$)"),
        ("mean", "avg|average"),
        ("pearson", "pearsons?(?: s)?(?: r)?(?: corr(?:elation)?)?"),
        ("spearman", "spearmans?(?: s)?(?: rho)?(?: corr(?:elation)?)?"),
    )
]
_METRIC_TOKEN = re.compile(r"[a-z]+|\d*\.\d+|\d+")
_METRIC_FILLER = frozenset(
    {
        "score",
        "scores",
        "value",
        "metric",
        "at",
        "db",
        "the",
        "in",
        "test",
        "val",
        "validation",
        "dev",
    }
)


def tidy(wording: str) -> str:
    """The wording without citations, arrows and stray punctuation."""
    bare = _ARROWS.sub("", _CITATION.sub("", wording)).replace("(%)", "")
    return " ".join(bare.split()).strip(" ,;:") or wording.strip()


def plain(text: str) -> str:
    """Lower-case ASCII: accents are dropped and other alphabets spelled out (`β` is `beta`)."""
    return _SPECIAL.sub(_ascii, unicodedata.normalize("NFKD", text)).lower()


def _ascii(found: re.Match[str]) -> str:
    character = found[0]
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if not character.isalnum():
        return "" if unicodedata.combining(character) else " "
    name = unicodedata.name(character, "").split()
    return name[-1] if name[:1] == ["GREEK"] else f"u{ord(character):x}"


def split_abbreviation(wording: str) -> tuple[str, str] | None:
    """The two halves of `Named Entity Recognition (NER)`; None for `CoNLL 2003 (English)`."""
    found = _ABBREVIATION.fullmatch(wording)
    return (found[1], found[2]) if found and abbreviates(found[2], found[1]) else None


def abbreviates(short: str, long: str) -> bool:
    """Whether `short` has capitals, and its letters come in `long` in order from the start."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    rest = iter(long.lower())
    return (
        sum(map(str.isupper, short)) >= 2
        and len(long) > 2 * len(letters)
        and long.lower().startswith(letters[0])
        and all(letter in rest for letter in letters)
    )


@lru_cache(maxsize=1 << 14)
def fold(type: "EntityType", wording: str) -> str:
    """The key of a wording: lower-case letters, digits and hyphens, never empty."""
    text = tidy(wording)
    if halves := split_abbreviation(text):
        text = halves[0]
    if type == "metric":
        key = "-".join(sorted(metric_words(text))).replace("fone", "f1").replace(".", "p")
    elif type == "dataset":
        key = _squeeze(_CENTURY.sub("", _DATASET_NOUN.sub("", plain(text))))
    elif type == "task":
        text = (
            _TASK_NOUN.sub("", plain(text)).replace("lling", "ling").replace("isation", "ization")
        )
        key = _squeeze(_PLURAL.sub("", text))
    else:
        key = _squeeze(plain(_PLURAL.sub("", _METHOD_NOUN.sub("", text))))
        # The reading keeps a mark only where it tells one model from another.
        key += "".join(_MARKS[mark] for mark in wording if mark in _MARKS)
    return key or _squeeze(plain(text)) or "x" + wording.encode("utf-8", "replace").hex()


def _squeeze(text: str) -> str:
    versioned = _POINT_ZERO.sub("", _VERSION_MARK.sub("", text))
    return _NOT_KEY.sub(lambda found: "-" if found[1] else "", versioned)


@lru_cache(maxsize=1 << 14)
def metric_words(wording: str) -> frozenset[str]:
    """The words of a metric's name with synonyms folded: `Top-5 Acc. (%)` has top, 5, accuracy."""
    text = " ".join(_METRIC_TOKEN.findall(plain(wording.replace("@", " at "))))
    for pattern, word in _METRIC_WORDS:
        text = pattern.sub(word, text)
    words = {_threshold(word) for word in text.split()} - _METRIC_FILLER
    if words >= {"top", "1"}:  # top-1 is what a bare accuracy or error means
        words = (words - {"top", "1"}) or {"accuracy"}
    elif "top" in words and "error" not in words:
        words.add("accuracy")
    return frozenset(words)


def _threshold(word: str) -> str:
    """`AP@0.5`, `AP@.50` and `AP50` name one threshold."""
    return f"{float(word) * 100:g}" if word.startswith((".", "0.")) else word
