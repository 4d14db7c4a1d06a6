"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(total: int, title: str) -> Iterator[Callable[[int, str], None]]:
    """Yields a function that takes the number of deals done and a note to show."""
    if not sys.stderr.isatty():
        yield lambda done, note: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=None),
        "{task.completed:,}/{task.total:,}",
        "{task.fields[rate]}",
        TimeRemainingColumn(compact=True),
        "left  {task.fields[note]}",
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        expand=True,
        redirect_stdout=sys.stdout.isatty(),  # Lines for the same terminal go above the bar.
    ) as bar:
        task = bar.add_task(title, total=total, rate="", note="")

        def update(done: int, note: str) -> None:
            speed = bar.tasks[0].speed
            rate = "" if speed is None else f"{speed:,.{0 if speed >= 10 else 1}f}/s"
            bar.update(task, completed=done, rate=rate, note=note)

        yield update
