"""LangMem's store manager, for adapters/langmem.ts, which renders the turns."""

from __future__ import annotations

import asyncio
import json
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from langchain_core.callbacks import AsyncCallbackHandler
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore
from langmem import create_memory_store_manager

Json = dict[str, Any]

NAMESPACE = ("memories",)
FORMAT_VERSION = 1


def client_settings(endpoint: Json) -> Json:
    return {
        "model": endpoint["model"],
        "base_url": endpoint["baseUrl"],
        "api_key": endpoint["apiKey"],
    }


def chat_model(options: Json) -> ChatOpenAI:
    effort = options.get("reasoningEffort")
    # Without reasoning, tools work in chat completions, which every compatible server has.
    settings = {"reasoning_effort": effort, "use_responses_api": False} if effort else {}
    return ChatOpenAI(**client_settings(options["llm"]), **settings)


class ModelWatch(AsyncCallbackHandler):  # type: ignore[misc]
    """LangMem drops a cut reply. Once it has memories, it hides why its model fails."""

    def __init__(self) -> None:
        self.failure: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()

    async def on_llm_error(self, error: BaseException, **_: Any) -> None:
        if not self.failure.done():
            self.failure.set_result(error)

    async def on_llm_end(self, response: Any, **_: Any) -> None:
        reply = response.generations[0][0]
        is_cut = (reply.generation_info or {}).get("finish_reason") == "length"
        if is_cut or reply.message.invalid_tool_calls:
            await self.on_llm_error(RuntimeError("LangMem's model gave a cut or unreadable reply."))

    async def run(self, manager: Any, messages: list[Json]) -> Any:
        work = asyncio.create_task(manager.ainvoke({"messages": messages}, {"callbacks": [self]}))
        try:
            await asyncio.wait([work, self.failure], return_when=asyncio.FIRST_COMPLETED)
        finally:
            work.cancel()
        if self.failure.done():
            await asyncio.gather(work, return_exceptions=True)
            raise self.failure.result()
        return work.result()


class Store:
    """LangGraph's store lives in memory, so its items are saved after each session."""

    version = metadata.version("langmem")

    def __init__(self, scope: Json, options: Json) -> None:
        # The length check would send token ids, which only OpenAI's own server reads.
        embedder = OpenAIEmbeddings(
            **client_settings(options["embedder"]), check_embedding_ctx_length=False, chunk_size=32
        )
        self.store = InMemoryStore(index={"embed": embedder})
        self.manager = create_memory_store_manager(
            chat_model(options),
            namespace=NAMESPACE,
            store=self.store,
            query_limit=options["queryLimit"],
            enable_deletes=options["enableDeletes"],
            **({"instructions": options["instructions"]} if "instructions" in options else {}),
        )
        self.file = Path(scope["keepIn"], "memories.json")
        saved = json.loads(self.file.read_bytes()) if self.file.exists() else {}
        self.origins: dict[str, Json] = saved.get("origins", {})
        values = saved.get("values", {})
        self.store.batch([PutOp(NAMESPACE, key, value) for key, value in values.items()])

    async def add(self, session: Json) -> None:
        messages = [{"role": turn["role"], "content": turn["text"]} for turn in session["turns"]]
        if not messages:
            return
        for written in await ModelWatch().run(self.manager, messages):
            self.origins[written["key"]] = {"sessionId": session["id"], "time": session.get("time")}
        await self.save()

    async def save(self) -> None:
        items = await self.store.asearch(NAMESPACE, limit=sys.maxsize)
        values = {item.key: item.value for item in items}
        saved = {"formatVersion": FORMAT_VERSION, "values": values, "origins": self.origins}
        draft = self.file.with_suffix(".tmp")
        draft.write_text(json.dumps(saved))
        draft.replace(self.file)

    async def search(self, query: Json) -> list[Json]:
        items = await self.store.asearch(NAMESPACE, query=query["text"], limit=query["topK"])
        return [self.read(item) for item in items]

    def read(self, item: Any) -> Json:
        text = item.value["content"]["content"]
        return {"id": item.key, "text": text, "score": item.score, **self.origins.get(item.key, {})}

    async def list(self) -> list[Json]:
        return [self.read(item) for item in await self.store.asearch(NAMESPACE, limit=sys.maxsize)]
