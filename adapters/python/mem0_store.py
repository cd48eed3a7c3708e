"""Mem0, for adapters/mem0-python.ts, which sets its variables and prepares the writes."""

from __future__ import annotations

import functools
import json
import threading
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from mem0 import Memory
from mem0.memory.utils import extract_json, remove_code_blocks
from mem0.utils.spacy_models import get_nlp_full
from openai import OpenAI

Json = dict[str, Any]

EVERYTHING = 1_000_000
MAX_QUOTED_CHARACTERS = 200


def describe() -> str:
    """Mem0 ranks by keywords and entities only where optional packages load, so name them."""
    signals = ["vectors"]
    if has_keyword_model():
        signals.append("keywords")
    if get_nlp_full() is not None:
        signals.append("entities")
    return f"{metadata.version('mem0ai')}, {' + '.join(signals)}"


def has_keyword_model() -> bool:
    try:
        from fastembed import SparseTextEmbedding

        SparseTextEmbedding(model_name="Qdrant/bm25")
    except Exception:
        return False
    return True


@functools.cache
def vector_length(model: str, base_url: str, api_key: str) -> int:
    client = OpenAI(base_url=base_url, api_key=api_key)
    reply = client.embeddings.create(model=model, input=["probe"], encoding_format="float")
    return len(reply.data[0].embedding)


def provider(endpoint: Json) -> Json:
    config = {
        "model": endpoint["model"],
        "openai_base_url": endpoint["baseUrl"],
        "api_key": endpoint["apiKey"],
    }
    return {"provider": "openai", "config": config}


def readable(reply: str | None) -> str | None:
    """Mem0 reads a cut reply, or one of another shape, as "nothing to remember"."""
    try:
        text = remove_code_blocks(reply or "")
        try:
            found = json.loads(text, strict=False)
        except json.JSONDecodeError:
            found = json.loads(extract_json(text), strict=False)
        if found == {} or all(isinstance(item["text"], str) for item in found["memory"]):
            return reply
    except (ValueError, KeyError, TypeError):
        pass
    quoted = (reply or "")[:MAX_QUOTED_CHARACTERS]
    raise RuntimeError(f"Mem0's extraction model did not answer with JSON memories: {quoted}")


class StrictMemory:
    """Mem0 logs a failed embedding or insertion and goes on without those memories."""

    def __init__(self, folder: Path, options: Json) -> None:
        embedder = options["embedder"]
        length = vector_length(embedder["model"], embedder["baseUrl"], embedder["apiKey"])
        vectors = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": length}
        self.mem0 = Memory.from_config(
            {
                "llm": provider(options["llm"]),
                "embedder": provider(embedder),
                "vector_store": {"provider": "qdrant", "config": vectors},
                "history_db_path": str(folder / "history.db"),
            }
        )
        self.failures: list[Exception] = []
        fit_requests(self.mem0.llm.client.chat.completions, options.get("reasoningEffort"))
        generate = self.mem0.llm.generate_response
        self.mem0.llm.generate_response = lambda **request: readable(generate(**request))
        watch(self.mem0.embedding_model, "embed", self.failures)
        watch(self.mem0.vector_store, "insert", self.failures)

    def call(self, method: Callable[..., Json], *args: Any, **kwargs: Any) -> Json:
        self.failures.clear()
        result = method(*args, **kwargs)
        if self.failures:
            raise self.failures[0]
        return result


def watch(owner: Any, name: str, failures: list[Exception]) -> None:
    method = getattr(owner, name)

    def watched(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except Exception as error:
            failures.append(error)
            raise

    setattr(owner, name, watched)


def fit_requests(completions: Any, reasoning_effort: str | None) -> None:
    create = completions.create

    def fitted(**request: Any) -> Any:
        # Mem0's limit of 2,000 tokens cuts the reply to a long session. Its Node port sets none.
        request.pop("max_tokens", None)
        request.pop("max_completion_tokens", None)
        if reasoning_effort:
            request["reasoning_effort"] = reasoning_effort
        return create(**request)

    completions.create = fitted


# Qdrant locks its folder, so stores of one scope share an instance.
opened: WeakValueDictionary[Path, StrictMemory] = WeakValueDictionary()
opening = threading.Lock()


class Store:
    version = describe()
    traits: ClassVar[Json] = {"concurrency": 16}

    def __init__(self, scope: Json, options: Json) -> None:
        self.user: str = scope["id"]
        self.options = options
        self.folder = Path(scope["keepIn"])
        with opening:
            self.memory = opened.get(self.folder) or StrictMemory(self.folder, options)
            opened[self.folder] = self.memory
        self.mem0 = self.memory.mem0

    def add(self, session: Json) -> None:
        for write in session["writes"]:
            self.memory.call(self.mem0.add, **write, user_id=self.user, infer=self.options["infer"])

    def search(self, query: Json) -> list[Json]:
        found = self.memory.call(
            self.mem0.search,
            query["text"],
            filters={"user_id": self.user},
            top_k=query["topK"],
            threshold=self.options["threshold"],
        )
        return [memory_of(hit) for hit in found["results"]]

    def list(self) -> list[Json]:
        found = self.mem0.get_all(filters={"user_id": self.user}, top_k=EVERYTHING)
        return [memory_of(hit) for hit in found["results"]]

    def clear(self) -> None:
        opened.pop(self.folder, None)
        self.mem0.vector_store.client.close()
        self.mem0.close()


def memory_of(hit: Json) -> Json:
    origin = hit.get("metadata") or {}
    return {
        "id": hit["id"],
        "text": hit["memory"],
        "score": hit.get("score"),
        "sessionId": origin.get("session_id"),
        "time": origin.get("session_time"),
        "turnIds": [origin["turn_id"]] if "turn_id" in origin else None,
    }
