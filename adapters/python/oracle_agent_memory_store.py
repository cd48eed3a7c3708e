"""Oracle AI Agent Memory, for adapters/oracle-agent-memory.ts, which renders the turns."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from typing import Any, ClassVar

import oracledb
from oracleagentmemory.apis.thread import Message
from oracleagentmemory.core import (
    MemoryExtractionConfig,
    MemoryExtractionMode,
    OracleAgentMemory,
    SchemaPolicy,
)
from oracleagentmemory.core.embedders.embedder import Embedder
from oracleagentmemory.core.llms.llm import Llm, LlmApiType

Json = dict[str, Any]
Memories = list[Json]

POOL_SIZE = 8
EVERY_APPEND = -1
NEW_MESSAGES_ONLY = -1
NO_BUDGET = 0
# One extraction reads at most 100,000 tokens, and in some scripts a character is a token.
MAX_WRITE_CHARACTERS = 60_000

# The library would only warn, and count the session as one with nothing to remember.
warnings.filterwarnings("error", "LLM memory extraction returned invalid", RuntimeWarning)

connecting = threading.Lock()
connections: list[tuple[Any, Any]] = []


def model_settings(endpoint: Json) -> Json:
    return {
        "model": f"openai/{endpoint['model']}",
        "api_base": endpoint["baseUrl"],
        "api_key": endpoint["apiKey"],
    }


def llm_of(options: Json) -> Any:
    settings = model_settings(options["llm"])
    if options.get("reasoningEffort"):
        # For such models the library would choose the Responses API, which few other servers have.
        settings["api_type"] = LlmApiType.CHAT_COMPLETIONS
        settings["reasoning_effort"] = options["reasoningEffort"]
    return Llm(**settings)


def extraction_of(options: Json) -> Any:
    """By default it extracts in the background, drops work and counts a failure as finished."""
    instructions = options.get("instructions")
    return MemoryExtractionConfig(
        extract_memories=options["extract"],
        extraction_mode=MemoryExtractionMode.INLINE,
        memory_extraction_frequency=EVERY_APPEND,
        memory_extraction_window=NEW_MESSAGES_ONLY,
        memory_extraction_inherit_message_metadata=["sessionId", "time"],
        **({"memory_extraction_custom_instructions": instructions} if instructions else {}),
    )


class LoginError(Exception):
    """Stops the run: repeating a wrong password would lock the account."""

    status_code = 401


def open_pool(database: Json) -> Any:
    try:
        oracledb.connect(**database).close()
    except oracledb.Error as error:
        raise LoginError(f"{error}. Check the ORACLE_MEMORY_DB_ variables.") from None
    return oracledb.create_pool(**database, min=1, max=POOL_SIZE)


def connect(options: Json) -> Any:
    """One pool and one client serve every scope."""
    with connecting:
        if not connections:
            pool = open_pool(options["database"])
            client = OracleAgentMemory(
                connection=pool,
                embedder=Embedder(**model_settings(options["embedder"])),
                llm=llm_of(options),
                memory_extraction_config=extraction_of(options),
                schema_policy=SchemaPolicy.CREATE_IF_NECESSARY,
                memory_store_id=options["storeId"],
            )
            connections.append((client, pool))
        return connections[0][0]


@contextmanager
def model_failure_shown() -> Iterator[None]:
    """The library hides the model's refusal, whose status says whether to try again or to stop."""
    try:
        yield
    except RuntimeError as error:
        refusal = error.__context__
        if refusal and hasattr(refusal, "status_code"):
            raise refusal from None
        raise


def writes_of(messages: list[Any]) -> Iterator[list[Any]]:
    batch: list[Any] = []
    characters = 0
    for message in messages:
        characters += len(message.content)
        if characters > MAX_WRITE_CHARACTERS:
            yield batch
            batch, characters = [], len(message.content)
        batch.append(message)
    yield batch


def close() -> None:
    for client, pool in connections:
        client.close()
        pool.close(force=True)


class Store:
    version = metadata.version("oracleagentmemory")
    traits: ClassVar[Json] = {"concurrency": 4}

    def __init__(self, scope: Json, options: Json) -> None:
        self.client = connect(options)
        self.user = scope["id"]
        self.extracts = options["extract"]
        types = options.get("recordTypes")
        self.filters = {"record_types": types} if types else {}
        # Extracted memories name no turn, so evidence recall among them would read too low.
        self.traces_turns = not self.extracts or types == ["message"]

    def add(self, session: Json) -> None:
        origin = {"sessionId": session["id"], "time": session.get("time")}
        messages = [
            Message(
                role=turn["role"],
                content=turn["text"],
                timestamp=session.get("time"),
                metadata={**origin, "turnId": turn["id"]},
            )
            for turn in session["turns"]
        ]
        if not messages:
            return
        thread = self.client.create_thread(user_id=self.user)
        for batch in writes_of(messages):
            with model_failure_shown():
                thread.add_messages(batch)

    def search(self, query: Json) -> Memories:
        results = self.client.search(
            query["text"],
            user_id=self.user,
            max_results=query["topK"],
            token_budget=NO_BUDGET,
            soft_token_budget=NO_BUDGET,
            **self.filters,
        )
        return [self.read(result.record) for result in results]

    def list(self) -> Memories:
        records = self.client.list_memories if self.extracts else self.client.list_messages
        return [self.read(record) for record in records(user_id=self.user, limit=None)]

    def clear(self) -> None:
        self.client.delete_user(self.user, cascade=True)

    def read(self, record: Any) -> Json:
        origin = record.metadata or {}
        return {
            "id": record.id,
            "text": record.content,
            "time": origin.get("time"),
            "sessionId": origin.get("sessionId"),
            "turnIds": [origin["turnId"]] if self.traces_turns and "turnId" in origin else None,
        }
