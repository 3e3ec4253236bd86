"""Whether what the model says of a score is true, by its label."""

from kgbuild.legend import Fact
from kgbuild.names.text import key_of
from kgbuild.training.tables.legends import UNNAMED, Label
from kgbuild.training.tables.targets import gist

_IDLE = gist("dev val validation avg mean overall all x our model")  # add nothing to a name


def agreement(facts: list[Fact], label: Label) -> dict[str, bool]:
    """For each field that a ranking rests on. A method or subset may say more than its label."""
    said = {fact.field: fact.value for fact in facts}
    conditions = " ".join(fact.value for fact in facts if fact.field == "condition")
    board = " ".join(said.get(field, "") for field in ("dataset", "subset", "metric", "split"))
    allowed = _IDLE | gist(" ".join(label.dataset + label.subset + label.metric + label.setting))
    return {
        "method": _says(label.method, said.get("method", ""), conditions),
        "dataset": _says(label.dataset, said.get("dataset", ""), board, allowed),
        "subset": UNNAMED in label.subset or _says(label.subset, f"{board} {conditions}", ""),
        "metric": _says(label.metric, said.get("metric", ""), board, allowed),
        "split": said.get("split") in (None, label.split),
        "better": said.get("better") in (None, "low" if label.lower_is_better else "high"),
    }


def _says(
    spellings: tuple[str, ...], text: str, beside: str, allowed: frozenset[str] | None = None
) -> bool:
    if not text:
        return UNNAMED in spellings
    key, words = key_of(text), gist(text)
    for spelling in filter(key_of, spellings):
        wanted = gist(spelling)
        if key_of(spelling) == key or (
            allowed is None and key_of(spelling)[2:] and key_of(spelling) in key
        ):
            return True
        if wanted & words and wanted <= words | gist(beside) and words <= (allowed or words):
            return True
    return False
