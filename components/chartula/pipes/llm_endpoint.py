"""A client for one OpenAI-compatible endpoint, with retries and a cache of good replies."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import requests
from requests.adapters import HTTPAdapter, Retry

from chartula.errors import InputError
from chartula.pipes.llm_markup import BadReply

Messages = list[dict[str, str]]


class Question(NamedTuple):
    messages: Messages
    read: Callable[[str], Any]  # makes the answer of a reply, or raises BadReply


@dataclass(kw_only=True)
class Endpoint:
    url: str | None
    model: str | None
    key_variable: str | None
    proxy: str | None
    parameters: dict[str, Any]
    timeout: float
    retries: int  # after a failed connection or a busy server
    corrections: int  # after a bad reply
    workers: int
    cache: Path | None

    def __post_init__(self) -> None:
        if not (self.url or "").startswith(("http://", "https://")) or not self.model:
            raise InputError(
                "the LLM component has no endpoint of its own: give it the `model` and the `url` "
                "of an OpenAI-compatible server, such as http://127.0.0.1:8080/v1"
            )
        self._address = f"{self.url}".rstrip("/").removesuffix("/chat/completions")
        self._session = requests.Session()
        self._session.trust_env = False  # or a proxy variable would send the text elsewhere
        self._session.proxies = {"all": self.proxy} if self.proxy else {}
        retry = Retry(
            total=self.retries,
            backoff_factor=1,
            status_forcelist=(408, 429, 500, 502, 503, 504),
            allowed_methods=("POST",),
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=retry, pool_maxsize=self.workers))

    def __call__(self, prompts: Iterable[Iterable[list[Question]]]) -> Iterator[list[Any]]:
        """For each Doc, an answer or a BadReply to each of its questions."""
        by_doc = [questions for (questions,) in prompts]
        pool = ThreadPoolExecutor(self.workers)
        try:
            answers = pool.map(self._answer, (q for questions in by_doc for q in questions))
            return iter([list(islice(answers, len(questions))) for questions in by_doc])
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _answer(self, question: Question) -> Any:
        messages = question.messages
        request = json.dumps([self._address, self._body(messages)], sort_keys=True)
        file = self.cache and self.cache / f"{hashlib.sha256(request.encode()).hexdigest()}.txt"
        if file and file.exists():
            try:
                return question.read(file.read_text(encoding="utf-8", errors="replace"))
            except BadReply:
                pass  # half written: ask again
        for _ in range(1 + self.corrections):
            reply = self._post(messages)
            try:
                answer = question.read(reply)
            except BadReply as error:
                fault = error
                again = f"That cannot be used: {fault}. Give the whole tagged text again."
                messages = [*question.messages, turn("assistant", reply), turn("user", again)]
                continue
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(reply, encoding="utf-8")
            return answer
        return fault

    def _body(self, messages: Messages) -> dict[str, Any]:
        given = {name: value for name, value in self.parameters.items() if value is not None}
        return given | {"model": self.model, "messages": messages}

    def _post(self, messages: Messages) -> str:
        address, headers = f"{self._address}/chat/completions", {}
        if self.key_variable:
            if not (key := os.environ.get(self.key_variable, "").strip()):
                raise InputError(f"set the environment variable {self.key_variable} to your key")
            headers["Authorization"] = f"Bearer {key}"
        try:
            response = self._session.post(
                address,
                json=self._body(messages),
                headers=headers,
                timeout=self.timeout,
                allow_redirects=False,  # the text goes only where the user said
            )
        except requests.RequestException as error:
            raise InputError(f"no answer from {address}: {error}") from error
        if response.status_code != 200:
            raise InputError(f"{address} answered {response.status_code}: {response.text[:300]}")
        try:
            return str(response.json()["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{address} sent no chat completion: {response.text[:300]}") from error


def turn(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}
