"""Asks through OpenAI's and Anthropic's SDKs in every way, and remembers what they said."""

import json
from typing import Any

from anthropic import Anthropic
from openai import OpenAI

Json = dict[str, Any]

SCHEMA: Any = {"type": "object"}


def ask_openai(prompt: str, with_tools: bool) -> list[Any]:
    client = OpenAI()
    tool = {"name": "note", "parameters": SCHEMA}
    chat: Json = {"model": "m", "messages": [{"role": "user", "content": prompt}]}
    response: Json = {"model": "m", "input": prompt}
    if with_tools:
        chat["tools"] = [{"type": "function", "function": tool}]
        response["tools"] = [{"type": "function", **tool}]
    with client.chat.completions.stream(**chat) as stream:
        completions = [stream.get_final_completion(), client.chat.completions.create(**chat)]
    with client.responses.stream(**response) as events:
        responses = [events.get_final_response(), client.responses.create(**response)]
    messages: list[Any] = [completion.choices[0].message for completion in completions]
    items: list[Any] = [each.output[0] for each in responses]
    if with_tools:
        calls = [message.tool_calls[0].function for message in messages]
        return [json.loads(call.arguments) for call in calls + items]
    texts = [message.content for message in messages] + [item.content[0].text for item in items]
    return [json.loads(text) for text in texts]


def ask_anthropic(prompt: str, with_tools: bool) -> list[Any]:
    client = Anthropic()
    body: Json = {"model": "m", "max_tokens": 50, "messages": [{"role": "user", "content": prompt}]}
    if with_tools:
        body["tools"] = [{"name": "note", "input_schema": SCHEMA}]
    with client.messages.stream(**body) as stream:
        messages: list[Any] = [stream.get_final_message(), client.messages.create(**body)]
    blocks = [message.content[0] for message in messages]
    return [block.input if with_tools else json.loads(block.text) for block in blocks]


class Store:
    def __init__(self, scope: Json, options: Json) -> None:
        self.notes: list[str] = []

    def add(self, session: Json) -> None:
        prompt = session["turns"][0]["text"]
        for ask in (ask_openai, ask_anthropic):
            self.notes += [said["note"] for tools in (False, True) for said in ask(prompt, tools)]
        embedded = OpenAI().embeddings.create(model="m", input=[prompt])
        self.notes.append(f"héllo {embedded.data[0].embedding}")

    def search(self, query: Json) -> list[Json]:
        return [{"text": note} for note in self.notes[-13:]]
