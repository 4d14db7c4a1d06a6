from collections.abc import Mapping
from typing import TypeVar

_Known = TypeVar("_Known")

class Replay:
    length: int
    foundations: tuple[int, ...]
    def __init__(
        self, position: object, rules: object, numbers: object, fits: bytes, line: bytes
    ) -> None: ...
    def moves(self, known: Mapping[int, _Known]) -> list[_Known]: ...
    def compact(self, names: tuple[str, ...], suits: bytes) -> str: ...
    def steps(
        self, openings: Mapping[bytes, str], known: Mapping[int, str], endings: Mapping[int, str]
    ) -> tuple[list[str], list[str], list[str]]: ...
