"""One bit for each pruning, bound and method, so that tests can search without it. See docs/dev/ledger.md."""


cdef enum Switch:
    SAFE_MOVES = 1 << 0
    SAFE_TALON = 1 << 1
    SIZE_THRESHOLDS = 1 << 2  # Without them, small searches use the methods that are kept for large ones.
    LATE_SPACES = 1 << 4

    # The verdict.
    EAGER_HOME = 1 << 3
    WASTE_COVER = 1 << 5
    RELAXATIONS = 1 << 6
    RESTARTS = 1 << 7
    LEAST_PREPARATION = 1 << 8
    CORES = 1 << 9
    DEAD_ENDS = 1 << 10
    SLEEPING_STEPS = 1 << 11
    LANDMARKS = 1 << 12
    KEPT_LOSSES = 1 << 13
    WAITING_STEPS = 1 << 14

    # The shortest win.
    DOMINANCE = 1 << 16
    FORCED_BOUND = 1 << 17
    TALON_BOUND = 1 << 18
    WAITING_HAND = 1 << 19
    SLEEP_SETS = 1 << 20
    PARTIAL_ORDER = 1 << 21
    BEAM = 1 << 22
    SWEEP = 1 << 23  # Without it, the best-first search makes the proof.
    PLANNING_GRAPH = 1 << 28

    # A goal that leaves cards out.
    PROBES = 1 << 24
    IMPLIED_CARDS = 1 << 25
    BEST_SCORE = 1 << 26
    EXACT_TARGETS = 1 << 27
    SUPPORTS = 1 << 29


cdef inline dict switches_by_name():
    return {
        "safe_moves": SAFE_MOVES,
        "safe_talon": SAFE_TALON,
        "size_thresholds": SIZE_THRESHOLDS,
        "late_spaces": LATE_SPACES,

        "eager_home": EAGER_HOME,
        "waste_cover": WASTE_COVER,
        "relaxations": RELAXATIONS,
        "restarts": RESTARTS,
        "least_preparation": LEAST_PREPARATION,
        "cores": CORES,
        "dead_ends": DEAD_ENDS,
        "sleeping_steps": SLEEPING_STEPS,
        "landmarks": LANDMARKS,
        "kept_losses": KEPT_LOSSES,
        "waiting_steps": WAITING_STEPS,

        "dominance": DOMINANCE,
        "forced_bound": FORCED_BOUND,
        "talon_bound": TALON_BOUND,
        "waiting_hand": WAITING_HAND,
        "sleep_sets": SLEEP_SETS,
        "partial_order": PARTIAL_ORDER,
        "beam": BEAM,
        "sweep": SWEEP,
        "planning_graph": PLANNING_GRAPH,

        "probes": PROBES,
        "implied_cards": IMPLIED_CARDS,
        "best_score": BEST_SCORE,
        "exact_targets": EXACT_TARGETS,
        "supports": SUPPORTS,
    }
