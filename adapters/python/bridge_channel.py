"""What crosses the bridge: requests, results, errors and scope state."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import threading
import traceback
import uuid
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Any

Message = dict[str, Any]

# Sets our lines apart from whatever was printed before the bridge started.
PREFIX = "memtrial-bridge:"
BUGS = (AssertionError, AttributeError, LookupError, NameError, NotImplementedError, TypeError)
KINDS = ("fatal", "rate-limit", "transient", "permanent")
WAITING_HEADERS = ("retry-after", "retry-after-ms")
OWN_FILES = {str(Path(__file__).with_name(name)) for name in ("bridge.py", "bridge_channel.py")}


class Channel:
    """Takes standard input and output for itself. Prints, from C too, go to standard error."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        self.lock = threading.Lock()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def __iter__(self) -> Iterator[Message]:
        return (json.loads(line) for line in self.requests)

    def send(self, message: Message) -> None:
        line = f"\n{PREFIX}{encode(message)}\n".encode()
        with self.lock, contextlib.suppress(BrokenPipeError):
            self.replies.write(line)
            self.replies.flush()

    def send_error(self, call_id: int, error: BaseException) -> None:
        response = getattr(error, "response", None)
        codes = (
            getattr(source, name, None)
            for source in (error, response)
            for name in ("status_code", "status")
        )
        details = {
            "summary": f"{type(error).__name__}: {error}",
            "traceback": readable_traceback(error),
            "status": next((code for code in codes if is_http_error(code)), None),
            "headers": waiting_headers(error) or waiting_headers(response),
            "kind": kind_of(error),
            "isImportError": isinstance(error, ImportError),
        }
        self.send({"id": call_id, "error": details})


class State(dict[str, Any]):
    """`scope["state"]`. An assignment is saved with the run at once, any other change when the
    call ends."""

    def __init__(self, channel: Channel, store: int, values: Message) -> None:
        super().__init__(values)
        self.channel = channel
        self.store = store
        self.saved = encode(self)

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        self.save()

    def set(self, key: str, value: Any) -> None:
        self[key] = value

    def save(self) -> None:
        current = encode(self)
        if current != self.saved:
            self.saved = current
            self.channel.send({"store": self.store, "state": self})


def encode(value: Any) -> str:
    return json.dumps(value, default=plain, allow_nan=False)


def plain(value: Any) -> Any:
    """The JSON form of what libraries commonly return."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, (uuid.UUID, Path)):
        return str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    # NumPy and Pydantic
    for method in ("tolist", "model_dump"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON. Return plain dicts.")


def is_http_error(code: object) -> bool:
    return isinstance(code, int) and 300 <= code < 600


def waiting_headers(source: object) -> dict[str, str]:
    """The headers of an error or a response that say how long to wait."""
    headers = getattr(source, "headers", None)
    items = headers.items() if headers and hasattr(headers, "items") else ()
    return {str(name): str(value) for name, value in items if str(name).lower() in WAITING_HEADERS}


def kind_of(error: BaseException) -> str:
    """Decides whether the call is tried again. An exception may declare it as `kind`."""
    declared = getattr(error, "kind", None)
    if isinstance(declared, str) and declared in KINDS:
        return declared
    return "permanent" if isinstance(error, BUGS) else "transient"


def readable_traceback(error: BaseException) -> str:
    """The traceback from the adapter's first frame on."""
    frames = error.__traceback__
    while frames:
        file = frames.tb_frame.f_code.co_filename
        if file not in OWN_FILES and not file.startswith("<frozen") and file != contextlib.__file__:
            break
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).strip()
