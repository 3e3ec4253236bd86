"""One request to an OpenAI-compatible server."""

import os
from ipaddress import ip_address
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

import msgspec
import openai
from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.formats import one_line
from kgbuild.llm.answer import LONGEST_ANSWER, schema
from kgbuild.llm.options import KEY_VARIABLE, LlmOptions
from kgbuild.llm.request import instructions

_RETRIES = 2  # after a 429, a server error or a time-out; the library heeds Retry-After
_MOST_TOKENS = 8192
_LONGEST_MESSAGE = 200
_SHORTEST_SECRET = 8  # a shorter key is a placeholder such as "none", and may be any word


class Reply(NamedTuple):
    text: str
    prompt_tokens: int | None
    answer_tokens: int | None


class Failure(NamedTuple):
    cause: str
    # Whom it concerns: this table, any that is sent for now, or any at all.
    reach: Literal["table", "now", "always"]


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    """The library does not check what a server sends."""

    choices: list[_Choice]
    usage: _Usage | None = None


class Client:
    """Several threads may use it at once."""

    def __init__(self, options: LlmOptions, timeout: float) -> None:
        self._model, self._timeout = options.model, timeout
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise KgbuildError(f"${KEY_VARIABLE} has characters that no key can have")
        # Left alone, the library would send this server the user's OpenAI key and account.
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        unsent = ["OpenAI-Organization", "OpenAI-Project"]
        unsent += (line.partition(":")[0].strip() for line in custom if ":" in line)
        headers: dict[str, Any] = {
            name: openai.Omit() for name in unsent if name.lower() != "authorization"
        }
        headers["Authorization"] = f"Bearer {self._key or 'none'}"
        self._client = openai.OpenAI(
            base_url=options.url,
            api_key=self._key or "none",
            default_headers=headers,
            timeout=min(timeout, 86_400),
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=not _is_plain_and_local(options.url)
            ),
        )
        self._extras: dict[str, Any] = {
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "legend", "schema": schema()},
            },
        }

    def close(self) -> None:
        self._client.close()

    def ask(self, request: str) -> Reply | Failure:
        try:
            return self._negotiate(request)
        except openai.APITimeoutError:
            return Failure(f"no answer came in {self._timeout:g} seconds", "now")
        except openai.APIConnectionError:
            return Failure("the server cannot be reached", "now")
        except openai.APIStatusError as error:
            return self._refusal(error)
        except (openai.OpenAIError, msgspec.DecodeError, ValueError, IndexError, RecursionError):
            return Failure("the server's reply is not a chat completion", "now")

    def _negotiate(self, request: str) -> Reply:
        """Some servers and models refuse a schema, a temperature or a limit.

        Each request tries them anew, since one long table may be the only cause.
        """
        try:
            return self._send(request, self._extras)
        except (openai.BadRequestError, openai.UnprocessableEntityError):
            return self._send(request, {})

    def _send(self, request: str, extras: dict[str, Any]) -> Reply:
        response = self._client.chat.completions.with_raw_response.create(
            model=self._model,
            messages=[
                {"role": "system", "content": instructions()},
                {"role": "user", "content": request},
            ],
            **extras,
        )
        completion = msgspec.json.decode(response.content, type=_Completion)
        text = self._without_key(completion.choices[0].message.content or "")
        usage = completion.usage or _Usage()
        counts = (usage.prompt_tokens, usage.completion_tokens)
        tokens = (count if count is not None and 0 <= count < 1 << 31 else None for count in counts)
        return Reply(text[: LONGEST_ANSWER + 1], *tokens)

    def _refusal(self, error: openai.APIStatusError) -> Failure:
        status = error.status_code
        if status in (401, 403):  # its message may quote a part of the key
            return Failure(f"the server refuses access ({status}); check ${KEY_VARIABLE}", "always")
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        message = one_line(self._without_key(str(body or "")))[:_LONGEST_MESSAGE]
        cause = f"the server answered {status}" + (f" ({message})" if message else "")
        if status in (404, 405) or status < 400:
            return Failure(f"{cause}; check the model's name, and the URL's /v1", "always")
        return Failure(cause, "table" if status in (400, 413, 422) else "now")

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def _is_plain_and_local(url: str) -> bool:
    """Then $HTTP_PROXY would carry the papers and the key off this machine, for anyone to read."""
    parts = urlsplit(url)
    try:
        address = ip_address(parts.hostname or "")
        is_local = address.is_loopback or address.is_unspecified
    except ValueError:
        is_local = parts.hostname == "localhost"
    return is_local and parts.scheme == "http"
