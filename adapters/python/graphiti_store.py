"""Graphiti, for adapters/graphiti.ts, which renders the turns."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import datetime, timezone
from functools import cached_property
from importlib import metadata
from typing import Any

from falkordb.asyncio import FalkorDB
from graphiti_core import Graphiti
from graphiti_core.cross_encoder.openai_reranker_client import OpenAIRerankerClient
from graphiti_core.driver.driver import GraphDriver
from graphiti_core.driver.falkordb_driver import FalkorDriver
from graphiti_core.driver.neo4j_driver import Neo4jDriver
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder.openai import OpenAIEmbedder, OpenAIEmbedderConfig
from graphiti_core.errors import GroupsEdgesNotFoundError
from graphiti_core.llm_client.config import LLMConfig
from graphiti_core.llm_client.openai_generic_client import OpenAIGenericClient
from graphiti_core.nodes import EpisodeType, EpisodicNode
from graphiti_core.search.search_config_recipes import EDGE_HYBRID_SEARCH_RRF
from graphiti_core.utils.maintenance.graph_data_operations import clear_data
from redis import RedisError

Json = dict[str, Any]


class SetupError(Exception):
    kind = "fatal"


def connect(database: Json, group: str) -> GraphDriver:
    url, user, password = database["url"], database.get("user"), database.get("password")
    if database["kind"] == "neo4j":
        return Neo4jDriver(url, user, password)
    try:
        client = FalkorDB.from_url(url, username=user, password=password)
    except RedisError as error:
        cure = "Check FALKORDB_URI, or run: docker run -p 6379:6379 falkordb/falkordb"
        raise SetupError(f"FalkorDB did not answer ({error}). {cure}") from None
    return FalkorDriver(falkor_db=client, database=group)


def fit_requests(completions: Any, reasoning_effort: str) -> None:
    """Graphiti's client for chat completions has no such setting, and sends `max_tokens`."""
    create = completions.create

    def fitted(max_tokens: int, **request: Any) -> Any:
        return create(
            **request, max_completion_tokens=max_tokens, reasoning_effort=reasoning_effort
        )

    completions.create = fitted


def watch_model(client: Any, failures: list[Exception]) -> None:
    """Graphiti goes on when the call that dates a fact fails."""
    generate = client.generate_response

    async def watched(*args: Any, **kwargs: Any) -> Any:
        try:
            return await generate(*args, **kwargs)
        except Exception as error:
            failures.append(error)
            raise

    client.generate_response = watched


def create_graphiti(options: Json, group: str, failures: list[Exception]) -> Graphiti:
    llm, embedder = options["llm"], options["embedder"]
    config = LLMConfig(
        api_key=llm["apiKey"], base_url=llm["baseUrl"], model=llm["model"], small_model=llm["model"]
    )
    embedder_config = OpenAIEmbedderConfig(
        api_key=embedder["apiKey"], base_url=embedder["baseUrl"], embedding_model=embedder["model"]
    )
    llm_client = OpenAIGenericClient(config)
    if "reasoningEffort" in options:
        fit_requests(llm_client.client.chat.completions, options["reasoningEffort"])
    watch_model(llm_client, failures)
    return Graphiti(
        graph_driver=connect(options["database"], group),
        llm_client=llm_client,
        embedder=OpenAIEmbedder(embedder_config),
        cross_encoder=OpenAIRerankerClient(config),
    )


class Store:
    version = metadata.version("graphiti-core")

    def __init__(self, scope: Json, options: Json) -> None:
        self.group: str = scope["id"]
        self.options = options
        self.state: Json = scope["state"]
        self.has_been_seen = False
        self.failures: list[Exception] = []

    # Connecting creates the graph, so it waits for the first session.
    @cached_property
    def graphiti(self) -> Graphiti:
        return create_graphiti(self.options, self.group, self.failures)

    async def exists(self) -> bool:
        if not self.state.get("created"):
            return False
        if not self.has_been_seen:
            if not await EpisodicNode.get_by_group_ids(self.graphiti.driver, [self.group], limit=1):
                raise LookupError(f"The graph {self.group} is gone. Set MEMTRIAL_RESUME=off.")
            self.has_been_seen = True
        return True

    async def add(self, session: Json) -> None:
        if not session["turns"]:
            return
        if not await self.exists():
            await self.graphiti.build_indices_and_constraints()
            self.state["created"] = True
        time = session.get("localTime") or session.get("time")
        said_at = parse_time(time) if time else datetime.now(timezone.utc)
        by_turn = self.options["episode"] == "turn"
        episodes = [[turn] for turn in session["turns"]] if by_turn else [session["turns"]]
        self.failures.clear()
        for turns in episodes:
            turn_ids = [turns[0]["id"]] if by_turn else []
            await self.graphiti.add_episode(
                # The name comes back with a fact's episodes, and no model sees it.
                name=json.dumps({"sessionId": session["id"], "time": time, "turnIds": turn_ids}),
                episode_body="\n".join(turn["text"] for turn in turns),
                source_description="conversation",
                reference_time=said_at,
                source=EpisodeType.message,
                group_id=self.group,
                custom_extraction_instructions=self.options.get("instructions"),
            )
            if self.failures:
                raise self.failures.pop()

    async def search(self, query: Json) -> list[Json]:
        if not await self.exists():
            return []
        config = EDGE_HYBRID_SEARCH_RRF.model_copy(update={"limit": query["topK"]}, deep=True)
        if config.edge_config:
            config.edge_config.sim_min_score = self.options["threshold"]
        results = await self.graphiti.search_(query["text"], config, group_ids=[self.group])
        return await self.read(results.edges)

    async def read(self, edges: Sequence[EntityEdge]) -> list[Json]:
        uuids = list({uuid for edge in edges for uuid in edge.episodes})
        episodes = await EpisodicNode.get_by_uuids(self.graphiti.driver, uuids) if uuids else []
        origins = {episode.uuid: json.loads(episode.name) for episode in episodes}
        return [memory_of(edge, [origins[uuid] for uuid in edge.episodes]) for edge in edges]

    async def list(self) -> list[Json]:
        if not await self.exists():
            return []
        try:
            edges = await EntityEdge.get_by_group_ids(self.graphiti.driver, [self.group])
        except GroupsEdgesNotFoundError:
            return []
        return await self.read(edges)

    async def clear(self) -> None:
        if not self.state.get("created"):
            return
        driver = self.graphiti.driver
        if isinstance(driver, FalkorDriver):
            # This ends the driver's indexing in the background, which would bring the graph back.
            await driver.close()
            await driver.client.select_graph(self.group).delete()
        else:
            await clear_data(driver, group_ids=[self.group])
        self.state["created"] = False
        await driver.close()


def parse_time(time: str) -> datetime:
    # Python reads a final Z only from 3.11 on.
    return datetime.fromisoformat(time.replace("Z", "+00:00"))


def memory_of(edge: EntityEdge, origins: list[Json]) -> Json:
    first = origins[0] if origins else {}
    # An undated session is added with today's date, which says nothing about its facts.
    is_dated = bool(first.get("time"))
    return {
        "id": edge.uuid,
        "text": edge.fact,
        "time": (edge.valid_at or first["time"]) if is_dated else None,
        "validUntil": edge.invalid_at,
        "sessionId": first.get("sessionId"),
        "turnIds": [turn for origin in origins for turn in origin["turnIds"]] or None,
    }
