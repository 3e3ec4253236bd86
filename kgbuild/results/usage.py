"""How a paper's prose uses a name: "our X", "on X", "X [12]", "the X dataset"."""

import re
from collections import Counter

_DATA = r"[Dd]ata ?[Ss]ets?|[Bb]enchmarks?|[Cc]orpus|[Cc]orpora|[Dd]atabases?|[Tt]reebank"
_PART = r"(?i:module|block|layer|loss|mechanism|head|branch|unit|encoder|decoder|strategy)s?"
_WHOLE = (
    r"(?i:model|framework|method|net(?:work)?|architecture|approach|algorithm|system|transformer)"
)
_TASK = r"(?i:tasks?|problems?|recognition|detection|segmentation|analysis|estimation|extraction)"
_MEASURE = (
    r"(?i:error|rate|accuracy|distance|score|precision|recall|index|ratio|coefficient|similarity"
    r"|measure|correlation|metric|rank|curve|quality|deviation|displacement)s?"
)
# A group's name is the cue. Those that end in "_defined" read the long form before "(X)".
_BEFORE = re.compile(
    rf"""\b(?:(?P<our>(?:[Oo]ur|proposed)(?:\ {_WHOLE},?)?)
    |(?P<named>(?:called|named|dubbed|termed|coined|namely
      |(?:call|name|dub)\ (?:it|this)|refer\w*\ to\ as)(?:\ as)?,?)
    |(?P<proposed>(?:propose|present|introduce|develop|release)s?)
    |(?P<rival>than|outperforms?|compared\ (?:to|with)|[Uu]nlike|[Ff]ollowing|such\ as|e\.g\.,?)
    |(?P<used>use|adopt|using|based\ on|standard|original|vanilla|pre-?trained)
    |(?P<measured>report|terms\ of|metrics?:?|higher|lower)
    |(?P<listed>(?:{_DATA})(?::|,|,?\ including|,?\ namely,?))
    |(?P<on>[Oo]n))(?:\ the)?\ [“"']?$
    |(?:(?P<data_defined>{_DATA})|(?P<part_defined>{_PART})|(?P<whole_defined>{_WHOLE}s?)
    |(?P<task_defined>{_TASK})|(?P<measure_defined>{_MEASURE})|(?P<defined>))\ \($""",
    re.VERBOSE,
)
_CITED = r"\)?\ ?(?:\[[\d?]|[(\[][A-Z][\w-]+(?:\ et\ al|,\ [12]|\ (?:and|&)\ ))"
_AFTER = re.compile(
    rf"""(?P<data>\)?(?:\ \[[^\]]*\])?\ (?:{_DATA}|(?:test|dev\w*|val\w*|training)\ (?:set|split)))
    |(?P<cited>{_CITED})
    |\)?\ (?:(?P<measure>scores?|metrics?|values?|of\ \d)|(?P<part>{_PART})|(?P<whole>{_WHOLE}\b)
    |(?P<task>tasks?|problems?|methods|approaches|systems)
    |(?P<wins>(?:\w+ly\ |also\ |still\ |can\ )?(?:outperform|achiev|surpass|obtain|improv|perform))
    |(?P<acts>(?:is|can|has|uses|consists|learns)\b))
    |(?P<apposed>,\ an?\ )""",
    re.VERBOSE,
)
_MENTIONS_READ = 40


def count_cues(name: str, text: str) -> Counter[str]:
    """The cues around a name's first mentions. "mentions" counts those, "all" every one."""
    cues: Counter[str] = Counter()
    start = text.find(name) if len(name) > 1 else -1
    for _ in range(4 * _MENTIONS_READ):
        if start < 0 or cues["mentions"] == _MENTIONS_READ:
            break
        end = start + len(name)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            cues["mentions"] += 1
            for match in (_BEFORE.search(text, max(0, start - 26), start), _AFTER.match(text, end)):
                if match and match.lastgroup:
                    cues[match.lastgroup] += 1
        start = text.find(name, end)
    cues["all"] = text.count(name) if cues["mentions"] else 0
    return cues


def suggests_dataset(cues: Counter[str]) -> bool:
    named = cues["data"] + cues["data_defined"] + cues["listed"]
    as_method = cues["wins"] + cues["whole"] + cues["rival"] + cues["used"] / 2 + cues["measure"]
    return 2 * named + cues["on"] > max(as_method, cues["mentions"] / 8)


def suggests_metric(cues: Counter[str]) -> bool:
    return (
        2 * cues["measure_defined"] + cues["measure"] + cues["measured"] > cues["on"] + cues["data"]
    )
