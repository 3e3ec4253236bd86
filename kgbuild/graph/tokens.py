"""The tokens of each query language. Both have the groups `comment` and `parameter`."""

import re

Token = re.Match[str]

SQL_TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*(?:.*?\*/|.*))|'[^']*'?|"[^"]*"?|[:@$](?P<parameter>\w+)|\w+|\S""",
    re.DOTALL,
)
# These tokens serve parameters and messages. What is safe to run is for the engine's own parser
# to say: another reading of comments or escapes could overlook a SERVICE.
SPARQL_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n\r]*)
    | \"\"\"(?:[^"\\]|\\.|"(?!""))*+(?:\"\"\")? | '''(?:[^'\\]|\\.|'(?!''))*+(?:''')?
    | "(?:[^"\\\n\r]|\\.)*+"? | '(?:[^'\\\n\r]|\\.)*+'?
    | <(?P<iri>[^<>"{}|^`\\\x00-\x20]*+)>
    | \$(?P<parameter>\w+) | \?\w+ | @[\w-]+ | _:[\w-]+
    | (?P<prefix>(?:[^\W\d_][\w-]*+)?):(?P<local>(?:[\w:%-]|\\.|\.(?=\w))*+)
    | (?P<word>[^\W\d_][\w-]*+) | \w+ | \S""",
    re.VERBOSE | re.DOTALL,
)
