"""Exit statuses, and the one place where errors, closed pipes and Ctrl-C become them."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Callable

from klondike import KlondikeError
from klondike._cli.interrupt import stop_on_sigterm

ANSWERED = 0
BAD_INPUT = 2
LEFT_UNKNOWN = 3
INTERRUPTED = 130


def complain(message: object, program: str = "klondike") -> None:
    """Report an error on standard error, after the results that came before it."""
    sys.stdout.flush()
    print(f"{program}: {message}", file=sys.stderr)


def _discard_output() -> None:
    """Python flushes standard output again at exit, which would fail again, loudly."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def guarded(program: str, command: Callable[[], int]) -> int:
    """Run a command so that nothing a user does ends in a traceback."""
    # A stream that was closed before we started, or that pythonw never had, is None.
    sys.stdin = sys.stdin or io.StringIO()
    sys.stdout = sys.stdout or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # The classic console prints escape codes unless told not to.
    # No command multiplies matrices, and NumPy's BLAS aborts where the system refuses it a thread a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with stop_on_sigterm(INTERRUPTED), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain(message, program)
            status = _reporting_errors(program, command)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        _discard_output()
        if _is_closed_pipe(error):
            return ANSWERED  # The reader has all that it wanted.
        complain(f"cannot write the output: {error.strerror}", program)
        return BAD_INPUT
    return status


def _is_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (
        os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    )


def _reporting_errors(program: str, command: Callable[[], int]) -> int:
    try:
        return command()
    except SystemExit as stop:  # argparse leaves this way.
        if isinstance(stop.code, str):
            raise
        return stop.code or ANSWERED
    except KlondikeError as error:
        complain(error, program)
        if isinstance(error, RuntimeError):  # The workers failed, and not the input.
            return LEFT_UNKNOWN
    except MemoryError as error:
        complain(str(error) or "out of memory", program)
        return LEFT_UNKNOWN
    except OSError as error:
        if _is_closed_pipe(error):
            raise
        complain(f"{error.filename}: {error.strerror}" if error.filename else error, program)
    return BAD_INPUT
