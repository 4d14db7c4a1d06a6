"""The options that say where many deals are worked on."""

import argparse
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from klondike import OptionError
from klondike._cli.options import integer

_CONNECT_SECONDS = 10


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("workers")
    group.add_argument("--workers", type=integer, metavar="N", help="how many (default one a core)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="work on the Dask cluster at this address")


@contextmanager
def worker_keywords(args: argparse.Namespace) -> Iterator[dict[str, Any]]:
    if args.scheduler is None:
        yield {"workers": args.workers}
        return
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise OptionError(
            '--scheduler needs Dask, the extra klondike-solver[dask]: pip install "dask[distributed]"'
        ) from None
    if not args.scheduler.strip():
        raise OptionError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    # Dask logs a traceback for each request that a lost cluster leaves open. We report the loss once.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    connect: Any = Client
    try:
        get_address_host_port(args.scheduler)  # A client that is given a malformed one hangs as it closes.
        client = connect(args.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise OptionError(f"cannot join a Dask scheduler at {args.scheduler}: {error}") from None
    with client:
        yield {"workers": args.workers, "executor": client}
