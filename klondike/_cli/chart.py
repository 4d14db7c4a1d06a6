"""The file that `klondike odds --plot` draws."""

import gzip
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from klondike import Odds, OptionError
from klondike._batch import comparison
from klondike._output import Output


class Chart:
    """Making one finds out now, not after hours of work, whether the chart can be drawn and written."""

    def __init__(self, path: Path) -> None:
        self._format = path.suffix[1:].lower()
        trial = comparison.new_figure()
        trial.suptitle("Trial")
        self._pixels = trial.canvas.get_width_height()
        try:
            self._rendered(trial)
        except Exception:  # Each format fails in its own way: PGF needs TeX, and others a part of Pillow.
            raise OptionError(f"cannot draw {path} in that format; name a .png, .svg or .pdf file") from None
        self._output = Output(path, "a chart", self._is_chart)

    def write(self, studies: Sequence[Odds]) -> None:
        figure = comparison.new_figure()
        comparison.draw(figure, studies)
        self._output.write(self._rendered(figure))

    def _rendered(self, figure: Any) -> bytes:
        figure.savefig(data := BytesIO(), format=self._format, dpi="figure")
        return data.getvalue()

    def _is_chart(self, path: Path) -> bool:
        """A drawing names the library that made it, and a picture has the size of ours."""
        from PIL import Image

        try:
            if self._format in ("svg", "svgz", "pdf", "ps", "eps", "pgf"):
                with gzip.open(path) if self._format == "svgz" else path.open("rb") as file:
                    return b"matplotlib" in file.read(2**24).lower()
            with Image.open(path) as picture:
                return bool(picture.size == self._pixels)
        except (OSError, EOFError, Image.DecompressionBombError):
            return False
