"""JSON-RPC 2.0, whatever carries it: a thread for each request, a cancel for each, and one memory budget."""

import json
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import signature
from math import inf
from threading import Condition, Event, Thread
from typing import Any, NoReturn

from klondike import KlondikeError, OptionError
from klondike._model.values import shown, whole_number
from klondike._solve.memory import available_memory

LARGEST_REQUEST = 2**20  # Bytes.
MOST_AT_ONCE = 64

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, INTERNAL_ERROR = (
    -32700,
    -32600,
    -32601,
    -32602,
    -32603,
)
BUSY, OUT_OF_MEMORY = -32000, -32001

Methods = Mapping[str, Callable[..., object]]
Response = dict[str, Any]

_NOT_DATA = ("cancel", "progress")  # Keywords that JSON cannot give.


def _error(request_id: object, code: int, message: str) -> Response:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}


TOO_LARGE = json.dumps(_error(None, INVALID_REQUEST, f"a request may have {LARGEST_REQUEST:,} bytes at most"))


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


@dataclass(eq=False)
class _Job:
    request_id: object
    cancel: Event = field(default_factory=Event)


class Service:
    """Answers requests for `methods`. One that takes `cancel` or `memory_limit` is given them."""

    def __init__(self, methods: Methods, memory_limit: int | None = None) -> None:
        if memory_limit is None:
            memory_limit = available_memory() // 2
        budget = whole_number("memory_limit", memory_limit, 2 * MOST_AT_ONCE)
        self._methods = methods
        self._least_share = budget // (2 * MOST_AT_ONCE)
        self._spare = budget // 2
        self._jobs: set[_Job] = set()
        self._threads = 0
        self._changed = Condition()

    def ask(self, text: str | bytes, reply: Callable[[str | None], object]) -> list[Event]:
        """Start on a request or a batch, and return the events that would cancel it.

        `reply` is called once, on any thread, with the response; or with None if there is to be none.
        """
        try:
            message = json.loads(text, parse_constant=_refuse_constant)
        except (ValueError, RecursionError) as error:
            reply(json.dumps(_error(None, PARSE_ERROR, f"this is not JSON: {error}")))
            return []
        is_batch = isinstance(message, list)
        requests = message if is_batch else [message]
        if not 0 < len(requests) <= MOST_AT_ONCE:
            reply(json.dumps(_error(None, INVALID_REQUEST, f"a batch has 1 to {MOST_AT_ONCE} requests")))
            return []
        responses: list[Response | None] = []

        def collect(response: Response | None) -> None:
            with self._changed:
                responses.append(response)
                if len(responses) < len(requests):
                    return
            due = list(filter(None, responses))
            reply(json.dumps(due if is_batch else due[0]) if due else None)

        jobs = [self._begin(request, collect) for request in requests]
        return [job.cancel for job in jobs if job]

    def cancel_all(self) -> None:
        with self._changed:
            for job in self._jobs:
                job.cancel.set()

    def wait(self) -> None:
        """Return once every request has been answered."""
        with self._changed:
            self._changed.wait_for(lambda: not self._threads)

    def _begin(self, request: Any, respond: Callable[[Response | None], None]) -> _Job | None:
        fields = request if isinstance(request, dict) else {}
        request_id, name, params = fields.get("id"), fields.get("method"), fields.get("params", {})
        if type(request_id) not in (str, int, float, type(None)) or request_id in (inf, -inf):
            respond(_error(None, INVALID_REQUEST, "an id is a number or text"))
        elif fields.get("jsonrpc") != "2.0" or not isinstance(name, str):
            respond(_error(request_id, INVALID_REQUEST, 'a request has "jsonrpc": "2.0" and a "method"'))
        elif name == "cancel" and isinstance(params, dict) and "id" in params:
            found = self._cancel(params["id"])
            respond({"jsonrpc": "2.0", "id": request_id, "result": found} if "id" in fields else None)
        elif "id" not in fields:
            respond(None)  # Nobody would read the answer, and no other method has an effect.
        elif name == "cancel" or not isinstance(params, dict):
            wanted = 'the "id" of a request' if name == "cancel" else "named parameters, in an object"
            respond(_error(request_id, INVALID_PARAMS, f"{shown(name)} takes {wanted}"))
        elif name not in self._methods:
            known = ", ".join(self._methods)
            respond(_error(request_id, NO_METHOD, f"there is no method {shown(name)}; there are {known}"))
        elif job := self._admit(request_id):
            try:
                Thread(target=self._work, args=(job, name, params, respond), daemon=True).start()
                return job
            except RuntimeError:
                self._finish(job, _error(request_id, BUSY, "the system refuses another thread"), respond)
        else:
            respond(_error(request_id, BUSY, f"{MOST_AT_ONCE} requests are under way, which is the most"))
        return None

    def _cancel(self, request_id: object) -> bool:
        with self._changed:
            jobs = [job for job in self._jobs if job.request_id == request_id]
        for job in jobs:
            job.cancel.set()
        return bool(jobs)

    def _admit(self, request_id: object) -> _Job | None:
        with self._changed:
            if len(self._jobs) == MOST_AT_ONCE:
                return None
            self._jobs.add(job := _Job(request_id))
            self._threads += 1
            return job

    def _work(
        self, job: _Job, name: str, params: dict[str, Any], respond: Callable[[Response], None]
    ) -> None:
        try:
            response = {
                "jsonrpc": "2.0",
                "id": job.request_id,
                "result": self._call(name, params, job.cancel),
            }
        except KlondikeError as error:
            response = _error(job.request_id, INVALID_PARAMS, str(error))
        except MemoryError as error:
            response = _error(job.request_id, OUT_OF_MEMORY, str(error) or "out of memory")
        except Exception as error:  # Our fault. The caller must still get an answer.
            traceback.print_exc()
            response = _error(job.request_id, INTERNAL_ERROR, f"{type(error).__name__}: {error}")
        self._finish(job, response, respond)

    def _finish(self, job: _Job, response: Response, respond: Callable[[Response], None]) -> None:
        with self._changed:
            self._jobs.remove(job)  # Before the answer, so that whoever reads it finds room for another.
        try:
            respond(response)
        finally:
            with self._changed:
                self._threads -= 1
                self._changed.notify_all()

    def _call(self, name: str, params: dict[str, Any], cancel: Event) -> object:
        method = self._methods[name]
        keywords = signature(method).parameters
        offered = [keyword for keyword in keywords if keyword not in _NOT_DATA]
        for keyword in params:
            if keyword not in offered:
                raise OptionError(
                    f"{name} takes no {shown(keyword)}; it takes {', '.join(offered) or 'nothing'}"
                )
        for keyword in offered:
            if keyword not in params and keywords[keyword].default is keywords[keyword].empty:
                raise OptionError(f"{name} needs {keyword!r}")
        if "cancel" in keywords:
            params["cancel"] = cancel
        if "memory_limit" not in keywords:
            return method(**params)
        with self._memory(params.get("memory_limit")) as share:
            return method(**params | {"memory_limit": share})

    @contextmanager
    def _memory(self, wanted: object) -> Iterator[int]:
        """Half of the budget is kept in even parts. A search gets one, and half of what else is left."""
        most = None if wanted is None else whole_number("memory_limit", wanted, 1)
        with self._changed:
            share = min(filter(None, (most, self._least_share + self._spare // 2)))
            borrowed = max(0, share - self._least_share)
            self._spare -= borrowed
        try:
            yield share
        finally:
            with self._changed:
                self._spare += borrowed
