"""One bit for each pruning, bound and method, so that tests can search without it. See docs/ledger.md."""


cdef enum:
    OFF_STEPS = 1  # Try every legal move singly. Every other pruning but the bound goes with it.
    OFF_SAFE = 2
    OFF_PARTIAL_RUNS = 4
    OFF_SPACES = 8
    OFF_MERGE_ARRANGEMENTS = 16
    OFF_MERGE_WASTES = 32
    OFF_BOUND = 64
    OFF_STAGES = 128  # Go straight to the best-first search, in every mode.
    OFF_RELAXED = 256
    OFF_HEAD_START = 512  # Try the relaxed games first, or small packs would never come to them.


cdef inline dict switches_by_name():
    return {
        "steps": OFF_STEPS,
        "safe": OFF_SAFE,
        "partial_runs": OFF_PARTIAL_RUNS,
        "spaces": OFF_SPACES,
        "merge_arrangements": OFF_MERGE_ARRANGEMENTS,
        "merge_wastes": OFF_MERGE_WASTES,
        "bound": OFF_BOUND,
        "stages": OFF_STAGES,
        "relaxed": OFF_RELAXED,
        "head_start": OFF_HEAD_START,
    }
