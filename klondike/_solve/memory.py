"""How much more memory this process can take before the system would kill it or start to swap."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

# For each version of Linux's control groups: the folder, and its limit, its use and its droppable cache.
_CGROUP_V2 = ("sys/fs/cgroup", "memory.max", "memory.current", "inactive_file")
_CGROUP_V1 = ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")


def available_memory() -> int:
    """Bytes that a search may still take: what the machine and the container have, less a margin."""
    return max(1, int(0.85 * min((_machine_memory(), *container_memory(Path("/"))))))


def _field(path: Path, name: str) -> int:
    words = path.read_text().split()
    return int(words[words.index(name) + 1])


def _machine_memory() -> int:
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX as eight 64-bit words: its own size comes first, and the free physical memory third.
        status = (ctypes.c_uint64 * 8)(64)
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[2])
    try:
        return _field(Path("/proc/meminfo"), "MemAvailable:") * 1024
    except (OSError, ValueError):
        # macOS counts its caches as used, so half of the whole is the better guess.
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2


def container_memory(root: Path) -> Iterator[int]:
    """The room left under each control-group limit that binds this process."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, group = membership.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, limit, usage, cache = _CGROUP_V1 if controllers else _CGROUP_V2
        own = Path(group.lstrip("/"))
        for folder in (root / mount / part for part in (own, *own.parents)):
            try:
                used = int((folder / usage).read_text()) - _field(folder / "memory.stat", cache)
                yield int((folder / limit).read_text()) - used
            except (OSError, ValueError):  # No such group is mounted here, or its limit is "max".
                continue
