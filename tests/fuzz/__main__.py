"""Coverage-guided fuzzing. With atheris installed, from the checkout:

    PYTHONPATH=tests python -m fuzz reading -max_total_time=120

The targets are `reading` and `pushing`. Further arguments go to libFuzzer.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["klondike"]):
    from fuzz.targets import TARGETS

    import klondike._model.notation  # noqa: F401  Imported late otherwise, and then not instrumented.

target, seeds = TARGETS[sys.argv[1]]
corpus = Path(tempfile.mkdtemp(prefix="klondike-fuzz-"))
for number, seed in enumerate(seeds()):
    (corpus / str(number)).write_bytes(seed)
atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", "-timeout=5", *sys.argv[2:]], target)
atheris.Fuzz()
