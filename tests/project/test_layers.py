"""Which folder may import which, as docs/dev/architecture.md draws it."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import klondike

PACKAGE = Path(__file__).parents[2] / "klondike"

# A folder may import from itself and from those listed. A subfolder that is not listed goes with its parent.
BELOW = {
    "_core.protocol": "",
    "_core.shared": "_core.protocol",
    "_core.games": "_core.shared",
    "_core.general": "_core.shared",
    "_core.players": "_core.shared",
    "_core.tuned": "_core.shared",
    "_core": "_core.protocol _core.shared _core.general _core.tuned",
    "_migrations": "",
    "_public": "",
    "_model": "_public",
    "_output": "_model",
    "_render": "_model",
    "_formats": "_model _render",
    "_solve": "_public _model _core _core.protocol _core.shared _core.general",
    "_players": "_public _model _formats _core _core.protocol _core.shared _core.players _solve",
    "_batch": "_public _model _output _core _core.protocol _core.shared _core.games _solve _players",
    "gym": "_model _batch",
    "_interactive": "_model _output _render _formats _solve _players",
    "_serve": "klondike _model _render _formats _solve _players _interactive",
    "_cli": "klondike _serve _model _output _render _formats _solve _players _batch _interactive",
}
# Public methods need these, and make them late.
UPWARD = {
    ("_model.game", "_formats.saved_game"),
    ("_model.position", "_render.diagram"),
    ("_model.position", "_render.svg"),
    ("_model.position", "_render.text"),
    ("_model.start", "_formats.records"),
}


def module_name(path):
    parts = path.relative_to(PACKAGE).with_suffix("").parts
    return ".".join(part for part in parts if part != "__init__") or "klondike"


FILES = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".pyx", ".pxd", ".pxi")]
MODULES = set(map(module_name, FILES))


def imports(path):
    """Each module of ours that a file imports, late or not, with the name that it takes."""
    pattern = r"^ *from klondike\.?([\w.]*) c?import (\([^)]*\)|.*)"
    for source, names in re.findall(pattern, path.read_text(encoding="utf-8"), re.MULTILINE):
        for name in re.findall(r"(\w+)(?: as \w+)?", re.sub("#.*", "", names)):
            submodule = f"{source}.{name}".lstrip(".")
            yield submodule if submodule in MODULES else source or "klondike", name


EDGES = {(module_name(path), module, name) for path in FILES for module, name in imports(path)}


def folder_of(module):
    return max((each for each in BELOW if f"{module}.".startswith(f"{each}.")), key=len, default=module)


def test_folders_import_only_from_those_below():
    wrong = {
        (importer, module)
        for importer, module, _ in EDGES
        if importer not in ("klondike", "__main__")
        and folder_of(module) not in (folder_of(importer), *BELOW[folder_of(importer)].split())
    }
    assert wrong == UPWARD


def test_the_tuned_subfolders_import_one_way():
    def subfolder(module):
        return module.split(".")[2] if module.startswith("_core.tuned.") and module.count(".") > 2 else None

    crossings = {(subfolder(importer), subfolder(module)) for importer, module, _ in EDGES}
    between = {(one, other) for one, other in crossings if one and other and one != other}
    assert between == {("score", "verdict"), ("goal", "verdict"), ("goal", "shortest")}


def test_there_is_no_circle():
    graph = TopologicalSorter()
    for importer, module, _ in EDGES:
        is_late = importer == "klondike" and module.startswith("_serve")
        if not is_late and (importer, module) != ("_model.game", "_formats.saved_game"):
            graph.add(importer, module)
    assert set(graph.static_order()) > {"_model.game", "_core.tuned.pipeline"}


def test_the_commands_and_the_service_use_public_names_wherever_one_exists():
    taken = {(module, name) for importer, module, name in EDGES if importer.startswith(("_cli", "_serve"))}
    private = {(module, name) for module, name in taken if not module.startswith(("klondike", "_cli"))}
    assert not {(module, name) for module, name in private if name in klondike.__all__}
