"""Runs a file's `Store` class for memtrial, over JSON lines on standard input and output.

Usage: python bridge.py <file>. It needs Python 3.9 and nothing but the standard library.
"""

from __future__ import annotations

import asyncio
import atexit
import contextlib
import faulthandler
import importlib.util
import inspect
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Any

from bridge_channel import Channel, Message, State
from bridge_sources import find_sources

STORE_METHODS = ("add", "flush", "ready", "search", "list", "answer", "clear", "close")
RESULT_IS_USED = ("ready", "search", "list", "answer")
LOAD_ID = 0
GRACE_AFTER_CLOSE_S = 10
GRACE_WHEN_ABANDONED_S = 1


def load(file: Path) -> ModuleType:
    # Imports resolve as under `python <file>`, and then from the project's folder.
    sys.path[:] = [str(file.parent), *sys.path[1:], str(Path.cwd())]
    sys.argv = [str(file)]
    name = "memtrial_adapter" if file.stem in sys.modules else file.stem
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Bridge:
    """Async classes share one event loop. Sync ones run on the main thread, one call at a time,
    unless they declare a `concurrency` above 1, which gives each store a thread of its own."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.loop = asyncio.new_event_loop()
        self.stores: dict[int, tuple[Any, State]] = {}
        self.threads: dict[int, ThreadPoolExecutor] = {}
        self.calls: dict[int, Future[None]] = {}
        self.main_queue: SimpleQueue[tuple[Future[None], Message] | None] = SimpleQueue()
        self.is_async = False
        self.is_closed = False

    def serve(self, file: Path) -> None:
        asyncio.set_event_loop(self.loop)
        threading.Thread(target=self.listen, daemon=True).start()
        with self.replying(LOAD_ID):
            preloaded = set(sys.modules)
            self.module = load(file)
            declaration = {**self.describe(), "sources": find_sources(file, preloaded)}
            self.channel.send({"id": LOAD_ID, "result": declaration})
        if self.is_async:
            self.loop.run_forever()
            return
        for future, request in iter(self.main_queue.get, None):
            if future.set_running_or_notify_cancel():
                self.call(request)
                future.set_result(None)

    def describe(self) -> Message:
        store = getattr(self.module, "Store", None)
        methods = [name for name in STORE_METHODS if callable(getattr(store, name, None))]
        self.is_async = any(inspect.iscoroutinefunction(getattr(store, name)) for name in methods)
        traits = getattr(store, "traits", {})
        if isinstance(traits, dict) and not self.is_async:
            traits = {"concurrency": 1, **traits}
        self.has_threads = isinstance(traits, dict) and traits.get("concurrency") != 1
        version = getattr(store, "version", None)
        return {
            "methods": methods,
            "traits": traits,
            "version": version if isinstance(version, str) else None,
        }

    def listen(self) -> None:
        """The pipe closes however memtrial ends, so this process never outlives it."""
        try:
            for request in self.channel:
                self.dispatch(request)
        finally:
            self.main_queue.put(None)
            self.loop.call_soon_threadsafe(self.loop.stop)
            time.sleep(GRACE_AFTER_CLOSE_S if self.is_closed else GRACE_WHEN_ABANDONED_S)
            end_group(force=True)
            os._exit(1)

    def dispatch(self, request: Message) -> None:
        if request["method"] == "cancel":
            self.calls.get(request["id"], Future()).cancel()
            return
        store = request.get("store")
        future: Future[None] = Future()
        if self.is_async:
            future = asyncio.run_coroutine_threadsafe(self.call_async(request), self.loop)
        elif self.has_threads and store is not None:
            future = self.threads.setdefault(store, ThreadPoolExecutor(1)).submit(
                self.call, request
            )
        else:
            self.main_queue.put((future, request))
        self.calls[request["id"]] = future
        future.add_done_callback(lambda _: self.calls.pop(request["id"]))

    def call(self, request: Message) -> None:
        with self.replying(request["id"], request.get("store")):
            result = self.invoke(request)
            # A decorator can hide that a method is async.
            if inspect.isawaitable(result):
                result = self.loop.run_until_complete(result)
            self.reply(request, result)

    async def call_async(self, request: Message) -> None:
        with self.replying(request["id"], request.get("store")):
            result = self.invoke(request)
            self.reply(request, await result if inspect.isawaitable(result) else result)

    def invoke(self, request: Message) -> Any:
        method, args = request["method"], request["args"]
        self.channel.send({"began": request["id"]})
        if method == "end":
            self.is_closed = True
            close: Any = getattr(self.module, "close", None)
            is_own = getattr(close, "__module__", None) == self.module.__name__
            return close() if is_own else None
        store = request["store"]
        if method == "open":
            scope, options = args
            state = scope["state"] = State(self.channel, store, scope["state"])
            self.stores[store] = (self.module.Store(scope, options), state)
        elif method == "release":
            self.threads.pop(store, None)
            self.stores.pop(store, None)
        else:
            return getattr(self.stores[store][0], method)(*args)
        return None

    def reply(self, request: Message, result: Any) -> None:
        self.save_state(request.get("store"))
        is_used = request["method"] in RESULT_IS_USED
        self.channel.send({"id": request["id"], "result": result if is_used else None})

    def save_state(self, store: int | None) -> None:
        if store in self.stores:
            self.stores[store][1].save()

    @contextlib.contextmanager
    def replying(self, call_id: int, store: int | None = None) -> Iterator[None]:
        """Whatever the adapter raises, even `SystemExit`, fails the call and not the process."""
        try:
            yield
        except BaseException as error:
            with contextlib.suppress(TypeError, ValueError):
                self.save_state(store)
            self.channel.send_error(call_id, error)


def end_group(force: bool = False) -> None:
    """Ends the processes that the adapter started."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        if not force:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(os.getpid(), signal.SIGKILL if force else signal.SIGTERM)


if __name__ == "__main__":
    # On Ctrl-C, memtrial lets the calls in flight finish and then closes the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.enable()
    atexit.register(end_group)
    Bridge(Channel()).serve(Path(sys.argv[1]))
