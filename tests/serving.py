"""`klondike serve` as a child process, for the tests and the benchmark of the board."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import klondike

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(klondike.__file__).parents[1])}
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@contextmanager
def running(*arguments, **options):
    """Python with these arguments, and with pipes to it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": ENVIRONMENT}
    with subprocess.Popen([sys.executable, *arguments], **pipes | options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def served(*arguments, **options):
    """The server's process and its address."""
    with running("-m", "klondike", "serve", "--port=0", "--no-browser", *arguments, **options) as process:
        yield process, process.stdout.readline().strip()
