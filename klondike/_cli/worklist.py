"""Answer each deal of the input, on one worker or on several: in order, and as soon as it can be done."""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from threading import Event
from typing import TypeVar

from klondike import KlondikeError
from klondike._cli.exits import ANSWERED, INTERRUPTED, LEFT_UNKNOWN, complain
from klondike._cli.inputs import Entry, Inputs
from klondike._cli.interrupt import cancel_on_ctrl_c
from klondike._cli.options import integer
from klondike._formats.records import Record
from klondike._model.values import whole_number

Answer = TypeVar("Answer")


def add_workers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=integer, default=1, metavar="N", help="deals to work on at once (default 1)"
    )


class Worklist(Inputs):
    """The inputs of a command that has `add_workers_option`."""

    def __init__(self, args: argparse.Namespace) -> None:
        super().__init__(args)
        self.workers = whole_number("workers", args.workers, 1, 4096)
        self._memory_limit: int | None = getattr(args, "memory_limit", None)
        self._in_turn: Callable[[Callable[[], None]], None] = lambda step: step()
        self._left_unknown = False

    def refuse(self, record: Record, error: KlondikeError) -> None:
        self._in_turn(partial(super().refuse, record, error))

    def answer_each(
        self,
        answer: Callable[[Entry, Event, int | None], Answer],
        show: Callable[[Entry, Answer], bool],
        entries: Iterable[Entry] | None = None,
    ) -> int:
        """Show the answer to each deal, or to each of `entries`, and return the exit status.

        `answer(entry, cancel, memory_limit)` may run on any thread, and passes the two limits to its search.
        If what it returns has `stopped_by == "memory"` for lack of its share, it is called again alone.
        `show(entry, answer)` prints with `flush`, and returns False for a deal that was left unknown.
        After Ctrl-C, the deals under way are shown with their best so far.
        """

        def present(entry: Entry, outcome: Callable[[], Answer]) -> None:
            try:
                found = outcome()
            except KlondikeError as error:
                Inputs.refuse(self, entry.record, error)
            except MemoryError as error:  # The search has freed its memory, so the next deal may well fit.
                complain(f"{entry.label}{str(error) or 'out of memory'}")
                self._left_unknown = True
            else:
                self._left_unknown |= not show(entry, found)

        entries = self if entries is None else entries
        if self.workers > 1:
            from klondike._batch.stream import open_stream

            with open_stream(self.workers, self._memory_limit) as stream:
                if stream is not None:
                    self._in_turn = stream.in_turn
                    for entry in entries:
                        stream.add(partial(answer, entry), partial(present, entry))
                    entries = ()
        for entry in entries:
            with cancel_on_ctrl_c() as cancel:
                present(entry, partial(answer, entry, cancel, self._memory_limit))
            if cancel.is_set():
                return INTERRUPTED
        return self.status or (LEFT_UNKNOWN if self._left_unknown else ANSWERED)
