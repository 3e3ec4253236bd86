"""Which of a board's rows to keep, and what that leaves out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from kgbuild.browse.entries import ROLES, SPLITS, Entry
from kgbuild.browse.wording import counted, size_text
from kgbuild.browse.words import holds, tokens
from kgbuild.errors import KgbuildError

NO_SETTING = "none"
_MOST_OFFERED = 6


@dataclass(frozen=True)
class Filters:
    """A row that does not state a year or size fails a filter on it, unless `unstated` is set."""

    since: int | None = None
    until: int | None = None
    roles: Sequence[str] = ()
    split: str | None = None  # chooses the board, as a board has one split
    setting: str | None = None  # words that the setting holds; "none" for no stated setting
    min_params: float | None = None
    max_params: float | None = None
    min_confidence: float | None = None
    ablations: bool = False
    doubtful: bool = False  # add the doubtful results, without a rank
    conditions: Sequence[str] = ()  # each as "look-back=96"; "none" as the value for not stated
    all_runs: bool = False  # a row for each run, and not one for each method and size
    unstated: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.roles, str):
            object.__setattr__(self, "roles", (self.roles,))
        if isinstance(self.conditions, str):
            object.__setattr__(self, "conditions", (self.conditions,))
        for condition in self.conditions:
            if not all(map(tokens, condition.partition("=")[::2])):
                raise KgbuildError(
                    f"Give a condition as NAME=VALUE, such as shots=5, not {condition!r}."
                )
        for role in self.roles:
            if role not in ROLES:
                raise KgbuildError(f"{role!r} is not a role. Choose from {', '.join(ROLES)}.")
        if self.split not in (None, *SPLITS):
            raise KgbuildError(f"{self.split!r} is not a split. Choose from {', '.join(SPLITS)}.")

    @property
    def active(self) -> bool:
        """Whether a board has other rows with these filters than without."""
        return self != Filters(split=self.split, all_runs=self.all_runs, unstated=self.unstated)

    @property
    def phrases(self) -> list[str]:
        """The filters in words, for a caption."""
        ranges = [
            _range("year", str(self.since or ""), str(self.until or "")),
            _range("size", size_text(self.min_params), size_text(self.max_params)),
        ]
        phrases = [
            *(text + " or not stated" * self.unstated for text in ranges if text),
            self.roles and f"role {' or '.join(self.roles)}",
            self.setting and f"setting {self.setting}",
            *(condition.replace("=", " ", 1) for condition in self.conditions),
            self.min_confidence and f"confidence at least {self.min_confidence:g}",
            self.ablations and "with ablations",
            self.doubtful and "with doubtful results",
        ]
        return [phrase for phrase in phrases if isinstance(phrase, str) and phrase]

    def keep(self, entries: list[Entry]) -> list[Entry]:
        for _, value_of, low, high in self._ranges():
            entries = [
                entry
                for entry in entries
                if (self.unstated if (v := value_of(entry)) is None else _between(v, low, high))
            ]
        if self.min_confidence is not None:
            entries = [entry for entry in entries if entry.confidence >= self.min_confidence]
        if self.roles:
            entries = [entry for entry in entries if entry.role in self.roles]
        if self.setting == NO_SETTING:
            entries = [entry for entry in entries if not entry.setting]
        elif self.setting:
            entries = [entry for entry in entries if _says(entry.setting or "", self.setting)]
        for condition in self.conditions:
            entries = [entry for entry in entries if _is_under(entry, *condition.split("=", 1))]
        return entries

    def left_out(self, entries: list[Entry]) -> Counter[str]:
        """How many of the entries fail only because they state no year, or no size."""
        if self.unstated or not (ranges := self._ranges()):
            return Counter()
        return Counter(
            " and no ".join(lacking)
            for entry in replace(self, unstated=True).keep(entries)
            if (lacking := [name for name, value_of, *_ in ranges if value_of(entry) is None])
        )

    def hints(self, entries: list[Entry]) -> dict[str, str]:
        """For a setting or condition that none of the entries has, what they do have."""
        hints = {}
        if self.setting and not Filters(setting=self.setting).keep(entries):
            stated = Counter(entry.setting for entry in entries if entry.setting)
            hints["setting"] = f"No row has the setting {self.setting}. {_offer(stated)}"
        for condition in self.conditions:
            if not Filters(conditions=[condition]).keep(entries):
                stated = Counter("=".join(each) for entry in entries for each in entry.conditions)
                hints["condition"] = f"No row has the condition {condition}. {_offer(stated)}"
        return hints

    def _ranges(
        self,
    ) -> list[tuple[str, Callable[[Entry], float | None], float | None, float | None]]:
        ranges = [
            ("year", lambda entry: entry.year, self.since, self.until),
            ("size", lambda entry: entry.known_size, self.min_params, self.max_params),
        ]
        return [each for each in ranges if each[2:] != (None, None)]


def left_out_note(left_out: Counter[str]) -> str:
    counts = (f"{counted(number, 'result')} with no {what}" for what, number in left_out.items())
    return f"The filters leave out {', and '.join(counts)}."


def _range(name: str, low: str, high: str) -> str:
    if low and high:
        return f"{name} {low}" if low == high else f"{name} {low} to {high}"
    return f"{name} from {low}" if low else f"{name} up to {high}" if high else ""


def _between(value: float, low: float | None, high: float | None) -> bool:
    return (low is None or value >= low) and (high is None or value <= high)


def _offer(stated: Counter[str]) -> str:
    common = "; ".join(f"{text} ({n})" for text, n in stated.most_common(_MOST_OFFERED))
    more = len(stated) - _MOST_OFFERED
    return (
        f"They state: {common}{f' and {more} more' * (more > 0)}." if stated else "None states any."
    )


@lru_cache(maxsize=1 << 12)
def _says(setting: str, words: str) -> bool:
    """A condition is found in any of its wordings: `zero-shot` is `0-shot`, and `CoT` spelt out."""
    # Late, since only this filter needs the reader's patterns and they are slow to load.
    from kgbuild.legend import Fact
    from kgbuild.results.conditions import of_heading, phrases_in

    if not (wanted := phrases_in(words)):
        return holds(setting, words)
    rest = of_heading(Fact("condition", words, "heading"))
    return set(wanted) <= set(phrases_in(setting)) and (not rest or holds(setting, rest.value))


def _is_under(entry: Entry, name: str, wanted: str) -> bool:
    values = [value for kind, value in entry.conditions if tokens(kind) == tokens(name)]
    if tokens(name) == ("shots",):
        shots = wanted if "shot" in wanted.lower() else f"{wanted.strip()}-shot"
        if any(_says(f"{value}-shot", shots) for value in values):
            return True
    return any(_says(value, wanted) for value in values) if values else wanted == NO_SETTING
