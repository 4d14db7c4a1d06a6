"""What the tests of faults share: processes to stop, and systems that refuse."""

import os
import signal
import subprocess
import threading
from contextlib import contextmanager

import pytest

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, limits or files")


@contextmanager
def started(command, **options):
    """A process with three pipes and a group of its own, which is killed at the end, or if it hangs."""
    options |= dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    if os.name != "nt":  # A shell's background job starts with Ctrl-C ignored.
        options |= {"process_group": 0, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, text=True, bufsize=1, **options) as process:
        watchdog = threading.Timer(90, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def allow_threads(monkeypatch, count):
    """Refuse any thread beyond so many more than there are now."""
    most, start = threading.active_count() + count, threading.Thread.start

    def start_if_allowed(thread):
        if threading.active_count() >= most:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_if_allowed)
