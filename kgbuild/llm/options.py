"""Which language model to ask, and for what."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from kgbuild.errors import KgbuildError

KEY_VARIABLE = "KGBUILD_LLM_KEY"
DEFAULT_REQUESTS = 4


@dataclass(frozen=True)
class LlmOptions:
    """The key is no part of these: only the client reads it."""

    url: str
    model: str
    all_tables: bool = False
    requests: int = DEFAULT_REQUESTS  # at a time

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_url = False
        if not is_url or not self.url.isprintable():
            raise KgbuildError("--llm needs a base URL, such as http://localhost:11434/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise KgbuildError(
                f"the URL of --llm takes no password or query; put a key in ${KEY_VARIABLE}"
            )
        if not self.model.strip() or not self.model.isprintable():
            raise KgbuildError("--llm needs --llm-model, the name that the server has for a model")
        if self.requests < 1:
            raise KgbuildError("--llm-jobs must be at least 1")
