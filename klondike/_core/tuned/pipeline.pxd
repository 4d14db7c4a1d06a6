"""One search from start to answer: winnable, then a short win, then the shortest.

A *win* is any line that meets the goal. The stages that count moves have one of its targets at a time.
Each stage runs in resumable slices and improves one best-so-far result, which is true at every moment.
"""

from libc.stdint cimport INT64_MAX, int64_t, uint64_t

from klondike._core.shared.contract cimport (
    IMPOSSIBLE, MINIMAL, MODE_ANY, MODE_FAST, NOT_STOPPED, SOLVED, STOP_STATES, UNKNOWN, Status, Stop,
)
from klondike._core.shared.memory cimport Budget, Buffer, allocate, deallocate, free_buffer
from klondike._core.shared.platform cimport now, popcount
from klondike._core.tuned.goal.places cimport set_target
from klondike._core.tuned.goal.probes cimport (
    Probe, is_over, probe_cards, probe_next_card, probe_target, run_probe, settle_targets,
)
from klondike._core.tuned.goal.targets cimport (
    Target, Targets, list_targets, next_target, note_search, with_least_bound,
)
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.line cimport Line, Outline, write_line
from klondike._core.tuned.shortest.beam cimport ANY_DRIFT, Beam, begin_beam, run_beam
from klondike._core.tuned.shortest.best_first cimport BestFirst, begin_best_first, run_best_first
from klondike._core.tuned.shortest.heuristic.outlooks cimport MOST_BESIDES
from klondike._core.tuned.shortest.schedule cimport (
    Schedule, choose_beam, gives_way_to_proof, hand_over, next_limit, note_layer,
)
from klondike._core.tuned.shortest.state cimport HIGHEST_LIMIT, State, estimate_of
from klondike._core.tuned.shortest.sweep cimport (
    Sweep, Sweeper, begin_sweep, best_sweeper, free_parts, next_layer, set_limit,
)
from klondike._core.tuned.shortest.team cimport MOST_THREADS, run_layer
from klondike._core.tuned.shortest.worker cimport (
    Worker, begin_worker, free_worker, outline_trail, start_within,
)
from klondike._core.tuned.switches cimport (
    BEAM, PLANNING_GRAPH, PROBES, SIZE_THRESHOLDS, SWEEP, WAITING_HAND,
)
from klondike._core.tuned.talon cimport NEVER
from klondike._core.tuned.verdict.dfs cimport GOING, LOST, outline_dfs
from klondike._core.tuned.verdict.verdict cimport Verdict, begin_verdict, free_verdict, run_verdict


cdef enum:
    STATES_BETWEEN_CLOCKS = 4096
    SMALLEST_SHARED_LAYER = 2048  # Starting a thread costs as much as a few hundred states.


cdef enum Stage:
    ENDED
    DECIDING
    PROBING
    CHANGING_TARGET
    CHOOSING
    BEAMING
    SWEEPING
    BEST_FIRST


cdef struct Shortening:
    # What only the costed stages need; "any" never pays for it.
    Beam beam
    BestFirst best_first
    Sweep sweep
    bint sweep_paused


cdef struct Pipeline:
    Layout layout
    Budget budget
    int mode, threads
    int64_t max_states
    Stage stage
    Verdict verdict
    Probe probe
    Targets targets
    Shortening* shortening
    Outline outline
    Line draft
    # The best so far.
    Status status
    Stop stop
    int lower_bound
    int64_t states
    Line line
    bint improved


cdef inline Worker* first_worker(Pipeline* pipeline) noexcept nogil:
    return &pipeline.shortening.sweep.sweepers.worker


cdef inline void free_shortening(Pipeline* pipeline) noexcept nogil:
    cdef Sweep* sweep
    cdef int i
    if pipeline.shortening == NULL:
        return
    sweep = &pipeline.shortening.sweep
    for i in range(sweep.threads):
        free_parts(sweep, &sweep.sweepers[i])
        free_worker(&sweep.sweepers[i].worker)
    deallocate(&pipeline.budget, sweep.sweepers, sweep.threads * sizeof(Sweeper))
    deallocate(&pipeline.budget, pipeline.shortening, sizeof(Shortening))
    pipeline.shortening = NULL


cdef inline void end_search(Pipeline* pipeline) noexcept nogil:
    """Free everything large. The result stays."""
    pipeline.stage = ENDED
    free_shortening(pipeline)
    free_verdict(&pipeline.verdict, &pipeline.budget)
    free_buffer(&pipeline.budget, &pipeline.targets.buffer)
    free_buffer(&pipeline.budget, &pipeline.probe.family)


cdef inline void free_pipeline(Pipeline* pipeline) noexcept nogil:
    end_search(pipeline)
    free_buffer(&pipeline.budget, &pipeline.outline.moves)
    free_buffer(&pipeline.budget, &pipeline.draft.moves)
    free_buffer(&pipeline.budget, &pipeline.line.moves)


cdef inline void begin_search(
    Pipeline* pipeline, int mode, int64_t max_states, int64_t memory_limit, int threads
) noexcept nogil:
    """Start from `pipeline.layout`."""
    cdef const Layout* layout = &pipeline.layout
    end_search(pipeline)
    pipeline.budget.limit, pipeline.budget.failure = memory_limit, NOT_STOPPED
    pipeline.mode, pipeline.max_states = mode, max_states or INT64_MAX // 2
    pipeline.threads = 1 if mode == MODE_FAST else max(1, min(threads, <int>MOST_THREADS))
    pipeline.stage, pipeline.status, pipeline.stop = DECIDING, UNKNOWN, NOT_STOPPED
    pipeline.states = pipeline.line.count = 0
    pipeline.lower_bound = max(0, layout.goal.count - popcount(layout.goal.cards & layout.home))
    if layout.goal.count == popcount(layout.pack) and not layout.board.deck_in_hand:
        pipeline.lower_bound += layout.draws_for[layout.board.talon_size - layout.board.waste]
    pipeline.probe = Probe(
        &pipeline.verdict, &pipeline.layout, &pipeline.budget, layout.goal, 0, 0, 0, 0, Buffer(NULL, 0)
    )
    begin_verdict(&pipeline.verdict, layout, &pipeline.budget, layout.goal)


cdef inline void compare_bounds(Pipeline* pipeline) noexcept nogil:
    # Only an unsound bound could pass the length. It must then fail its test, not hang it.
    if pipeline.lower_bound >= pipeline.line.length:
        pipeline.stage = ENDED
    if pipeline.lower_bound == pipeline.line.length:
        pipeline.status = MINIMAL


cdef inline void raise_lower_bound(Pipeline* pipeline, int bound) noexcept nogil:
    """No line reaches the current target in fewer moves."""
    pipeline.targets.current.lower_bound = max(pipeline.targets.current.lower_bound, bound)
    bound = with_least_bound(&pipeline.targets).lower_bound
    if bound > pipeline.lower_bound:
        pipeline.lower_bound, pipeline.improved = bound, True
    compare_bounds(pipeline)


cdef inline void accept_outline(Pipeline* pipeline) noexcept nogil:
    """Make the outlined win the best so far, if there is memory to write it down."""
    write_line(&pipeline.outline, &pipeline.draft)
    if not pipeline.budget.failure:
        pipeline.line, pipeline.draft = pipeline.draft, pipeline.line
        pipeline.status, pipeline.improved = SOLVED, True
        compare_bounds(pipeline)


cdef inline void accept_trail(Pipeline* pipeline, const State* win) noexcept nogil:
    outline_trail(first_worker(pipeline), win, &pipeline.outline)
    accept_outline(pipeline)


cdef inline void end_card_probes(Pipeline* pipeline) noexcept nogil:
    if not pipeline.probe.untried:
        pipeline.stage = CHANGING_TARGET
        list_targets(&pipeline.targets, &pipeline.layout, &pipeline.budget)


cdef inline void decide(Pipeline* pipeline, int64_t quota) noexcept nogil:
    cdef Verdict* verdict = &pipeline.verdict
    run_verdict(verdict, quota)
    pipeline.states = verdict.states
    if verdict.outcome == LOST:
        pipeline.status, pipeline.lower_bound, pipeline.stage = IMPOSSIBLE, 0, ENDED
    elif verdict.outcome != GOING:
        outline_dfs(&verdict.searches[verdict.strand], &pipeline.outline)
        free_verdict(verdict, &pipeline.budget)
        pipeline.stage = ENDED if pipeline.mode == MODE_ANY else PROBING
        accept_outline(pipeline)
        if pipeline.stage == PROBING:
            probe_cards(&pipeline.probe, pipeline.outline.home)
            end_card_probes(pipeline)


cdef inline void continue_probe(Pipeline* pipeline, int64_t quota) noexcept nogil:
    pipeline.states += run_probe(&pipeline.probe, quota)
    if not is_over(&pipeline.probe):
        return
    if pipeline.probe.untried:
        probe_next_card(&pipeline.probe)
        end_card_probes(pipeline)
    elif settle_targets(&pipeline.probe, &pipeline.targets):
        pipeline.stage = CHANGING_TARGET
        raise_lower_bound(pipeline, 0)
    else:
        pipeline.stage = CHOOSING
    if pipeline.stage != PROBING:
        free_verdict(&pipeline.verdict, &pipeline.budget)


cdef inline void begin_shortening(Pipeline* pipeline) noexcept nogil:
    cdef Shortening* shortening = <Shortening*>allocate(&pipeline.budget, sizeof(Shortening))
    cdef Sweep* sweep
    cdef const State* start
    cdef int i
    if shortening == NULL:
        return
    pipeline.shortening, sweep = shortening, &shortening.sweep
    sweep.layout, sweep.budget = &pipeline.layout, &pipeline.budget
    sweep.sweepers = <Sweeper*>allocate(&pipeline.budget, pipeline.threads * sizeof(Sweeper))
    if sweep.sweepers == NULL:
        return
    sweep.threads = pipeline.threads
    for i in range(sweep.threads):
        begin_worker(&sweep.sweepers[i].worker, &pipeline.layout, &pipeline.budget)
    if pipeline.budget.failure:
        return
    start = start_within(first_worker(pipeline), HIGHEST_LIMIT, False)
    if not pipeline.budget.failure:
        raise_lower_bound(pipeline, estimate_of(start))


cdef inline void change_target(Pipeline* pipeline) noexcept nogil:
    cdef Targets* targets = &pipeline.targets
    cdef uint64_t home = pipeline.outline.home
    cdef Target* target = next_target(targets, pipeline.line.length, home, pipeline.mode == MODE_FAST)
    if target == NULL:
        pipeline.stage = ENDED
        return
    target.is_reached |= not target.required & ~home
    if target.lower_bound and (target.is_reached or not uses(&pipeline.layout, PROBES)):
        pipeline.stage = CHOOSING
    elif target.lower_bound:
        pipeline.stage = PROBING
        probe_target(&pipeline.probe, targets, target, pipeline.line.length)
    if target != targets.current or pipeline.shortening == NULL:
        hand_over(&targets.current.schedule, &target.schedule, pipeline.threads)
        targets.current = target
        free_shortening(pipeline)
        if set_target(&pipeline.layout, target.required):
            begin_shortening(pipeline)
        else:
            raise_lower_bound(pipeline, NEVER)


cdef inline void choose_sweep(Pipeline* pipeline, int length) noexcept nogil:
    """Go on with the sweep that is paused, or begin another."""
    cdef Shortening* shortening = pipeline.shortening
    cdef Sweep* sweep = &shortening.sweep
    cdef Schedule* schedule = &pipeline.targets.current.schedule
    cdef int limit = next_limit(pipeline.targets.current.lower_bound, length)
    pipeline.stage = SWEEPING
    if shortening.sweep_paused:
        set_limit(sweep, min(sweep.limit, length - 1))
        if not gives_way_to_proof(schedule, length):
            return
        limit = length - 1
    shortening.sweep_paused, schedule.swept, schedule.to_come = True, 0, 0
    begin_sweep(sweep, limit)


cdef inline void choose(Pipeline* pipeline) noexcept nogil:
    cdef Shortening* shortening = pipeline.shortening
    cdef const Layout* layout = &pipeline.layout
    cdef Schedule* schedule = &pipeline.targets.current.schedule
    cdef Worker* worker = first_worker(pipeline)
    cdef int length = min(pipeline.line.length, <int>HIGHEST_LIMIT)
    cdef bint fast = pipeline.mode == MODE_FAST, was_in_round = schedule.in_round
    cdef bint is_settled = pipeline.targets.current.lower_bound >= length
    note_search(&pipeline.targets)
    if shortening.sweep_paused:
        length = min(length, best_sweeper(&shortening.sweep).shortest)
    if uses(layout, BEAM) and choose_beam(schedule, length, fast, uses(layout, SIZE_THRESHOLDS)):
        pipeline.stage = BEAMING
        begin_beam(
            &shortening.beam, worker, schedule.width, length - 1, schedule.drift,
            schedule.looks_ahead and uses(layout, PLANNING_GRAPH), &pipeline.outline,
        )
    elif fast or (was_in_round or is_settled) and not shortening.sweep_paused:
        pipeline.stage, schedule.in_round = CHANGING_TARGET, False
    elif uses(layout, SWEEP):
        choose_sweep(pipeline, length)
    else:
        pipeline.stage = BEST_FIRST
        begin_best_first(&shortening.best_first, worker, length - 1, False, 0)


cdef inline void continue_beam(Pipeline* pipeline, int64_t quota) noexcept nogil:
    cdef Beam* beam = &pipeline.shortening.beam
    cdef Schedule* schedule = &pipeline.targets.current.schedule
    if run_beam(beam, first_worker(pipeline), quota):
        pipeline.stage = CHOOSING
        schedule.beams_exhausted = beam.drift == ANY_DRIFT and not beam.crowded
        if beam.won:
            schedule.beam_has_won = True
            schedule.unguided_has_won |= beam.drift == ANY_DRIFT
            accept_trail(pipeline, &beam.win)


cdef inline void conclude_sweep(Pipeline* pipeline) noexcept nogil:
    cdef Shortening* shortening = pipeline.shortening
    cdef const Sweeper* best = best_sweeper(&shortening.sweep)
    # With moves to spare, a card may leave the hand sooner. The sweep's line may have done so by halfway.
    cdef int limit = best.shortest + (MOST_BESIDES if uses(&pipeline.layout, WAITING_HAND) else 0)
    shortening.sweep_paused, pipeline.stage = False, CHANGING_TARGET
    if best.shortest < pipeline.line.length:
        pipeline.stage = BEST_FIRST
        begin_best_first(&shortening.best_first, first_worker(pipeline), limit, True, best.halfway)
    raise_lower_bound(pipeline, min(best.shortest, shortening.sweep.limit + 1))


cdef inline void collect_states(Pipeline* pipeline) noexcept nogil:
    cdef Sweep* sweep = &pipeline.shortening.sweep
    cdef int i
    for i in range(sweep.threads):
        pipeline.states += sweep.sweepers[i].worker.states
        sweep.sweepers[i].worker.states = 0


cdef inline void continue_sweep(Pipeline* pipeline, double deadline) noexcept nogil:
    cdef Sweep* sweep = &pipeline.shortening.sweep
    cdef Schedule* schedule = &pipeline.targets.current.schedule
    cdef bint together = sweep.arrivals >= SMALLEST_SHARED_LAYER or not uses(sweep.layout, SIZE_THRESHOLDS)
    cdef bint finished = run_layer(sweep, pipeline.max_states - pipeline.states, deadline, together)
    schedule.swept -= pipeline.states
    collect_states(pipeline)
    schedule.swept += pipeline.states
    # A refused allocation drops states, after which the sweep proves nothing.
    if finished and not pipeline.budget.failure:
        next_layer(sweep)
        pipeline.stage = CHOOSING
        note_layer(schedule, sweep.limit, sweep.arrivals, sweep.layer)
        if sweep.arrivals == 0:
            conclude_sweep(pipeline)


cdef inline void continue_best_first(Pipeline* pipeline, int64_t quota) noexcept nogil:
    cdef BestFirst* search = &pipeline.shortening.best_first
    cdef bint ended = run_best_first(search, first_worker(pipeline), quota)
    if ended:
        # Only a fault could make the narrowed search miss the sweep's win. It must not then sweep for ever.
        pipeline.stage = ENDED if search.narrowed and not search.won else CHANGING_TARGET
        if search.won:
            accept_trail(pipeline, &search.win)
    if not search.narrowed:
        raise_lower_bound(pipeline, pipeline.line.length if ended and not search.won else search.lower_bound)


cdef inline void take_turn(Pipeline* pipeline, double deadline) noexcept nogil:
    cdef int64_t quota = min(pipeline.max_states - pipeline.states, <int64_t>STATES_BETWEEN_CLOCKS)
    if pipeline.stage == CHANGING_TARGET:
        change_target(pipeline)
    elif pipeline.stage == CHOOSING:
        choose(pipeline)
    elif quota == 0:
        pipeline.stop, pipeline.stage = STOP_STATES, ENDED
    elif pipeline.stage == DECIDING:
        decide(pipeline, quota)
    elif pipeline.stage == PROBING:
        continue_probe(pipeline, quota)
    elif pipeline.stage == SWEEPING:
        continue_sweep(pipeline, deadline)
    else:
        if pipeline.stage == BEAMING:
            continue_beam(pipeline, quota)
        else:
            continue_best_first(pipeline, quota)
        collect_states(pipeline)
    if pipeline.budget.failure and pipeline.status != MINIMAL:
        pipeline.stop, pipeline.stage = <Stop>pipeline.budget.failure, ENDED


cdef inline bint run_search(Pipeline* pipeline, double deadline) noexcept nogil:
    """Search until the deadline or the next improvement, and say whether the search has ended."""
    pipeline.improved = False
    while pipeline.stage != ENDED:
        take_turn(pipeline, deadline)
        if pipeline.stage != ENDED and (pipeline.improved or now() >= deadline):
            return False
    end_search(pipeline)
    return True
