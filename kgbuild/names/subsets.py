"""One spelling for the subsets that papers word in many ways."""

import re
from functools import lru_cache

from kgbuild.names import vocabulary
from kgbuild.names.text import tidy

AVERAGE = "average"  # over horizons

_HORIZON = re.compile(
    r"(?i)^(?:(?:forecast\w* |predict\w* )?(?:horizon|length)|[THOSFLτ]) ?[=:] ?(\d+)$"
    r"|^horizon (\d+)$|^(\d+)[- ]steps?$"
)
_SCALE = re.compile(r"(?i)^(?:scale )?(?:[×x] ?(\d)|(\d) ?[×x])(?: upscaling| SR)?$")
_GOES_WITHOUT_SAYING = re.compile(r"(?i)\b(?:multivariate|long-term|forecasting)\b")


@lru_cache(maxsize=1 << 14)
def usual_subset(wording: str) -> str | None:
    """None for the whole."""
    text = tidy(_GOES_WITHOUT_SAYING.sub("", wording))
    if horizon := _HORIZON.match(text):
        return "".join(filter(None, horizon.groups()))
    if scale := _SCALE.match(text):
        return f"×{scale[1] or scale[2]}"
    return None if not text or vocabulary.AVERAGE.fullmatch(text) else text
