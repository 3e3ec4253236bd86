"""Tell the advertisements that flooded Papers with Code's methods from the methods."""

import re
import unicodedata

_LONGEST_NAME = 20  # words
# The signs between the digits vary from entry to entry, to get past filters.
_PHONE = re.compile(r"\d(?:[\W_]{0,5}\d){9}")
_LINK = re.compile(r"(?:https?://|www\.)\S+")
_QUESTION = re.compile(
    r"¿|\b(?:how (?:do|can|to|much|long)|(?:can|do|will|should) (?:i|you)|what(?: is|'s| are| if)"
    r"|c[oó]mo|cu[aá]l|comment (?:contacter|appeler|parler|joindre))\b|\w \w+ \w.*\?",
    re.IGNORECASE,
)
_SELLING = re.compile(
    r"\b(?:customer (?:service|support|care)|(?:phone|contact|support) number|help ?(?:line|desk)"
    r"|toll.?free|(?:live|real) (?:person|agent)|airlines?|airways|refunds?|24/7|call (?:us|now)"
    r"|cancell?ation (?:policy|fee)|(?:promo|coupon|referral) code|tel[eé]fono|llamar|vuelos?)\b"
    r"|[☎📞]",
    re.IGNORECASE,
)


def is_spam(name: str, full_name: str, description: str) -> bool:
    """A real method's description may ask a question or hold long numbers, but sells nothing."""
    names, text = (
        unicodedata.normalize("NFKC", each) for each in (f"{name} / {full_name}", description)
    )
    return bool(
        len(name.split()) > _LONGEST_NAME
        or _PHONE.search(names)
        or _QUESTION.search(names)
        or _SELLING.search(names)
        or (_SELLING.search(text) and _PHONE.search(_LINK.sub("link", text)))
    )
