"""From a chain of spots in the real game to moves on the board."""

from libc.stdint cimport uint32_t
from libc.string cimport memcmp, memset

from klondike._core.general.key cimport Layout
from klondike._core.general.line cimport Line, begin_line, spell_move
from klondike._core.general.store cimport link_forwards, node_at
from klondike._core.general.verdict.settle cimport settle
from klondike._core.general.verdict.spot cimport (
    HOME_FROM_TABLEAU, HOME_FROM_TALON, LANDS, MAX_DEEDS, ONE_LANDS, Deed, Scene, Spot, set_first_scene,
    spot_size,
)
from klondike._core.general.verdict.trial cimport WON, Trial, spot_at, visit_steps_from
from klondike._core.general.verdict.variant cimport Variant, code_for, kind_of, of_kind
from klondike._core.shared.board cimport DRAW, HOME, RECYCLE, TURN, Board, Move, find_pile, fits_pile
from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport check, lowest


cdef struct Story:
    # The deeds that lead to a spot. Its memory is outside the search's budget, which may be spent.
    Budget budget
    Buffer buffer
    size_t count
    const Trial* trial
    const Spot* wanted


cdef inline bint is_landing(Deed deed) noexcept nogil:
    return deed.act == LANDS or deed.act == ONE_LANDS


cdef inline bint tell_step(void* context, const Scene* at) noexcept nogil:
    """If this step leads to the wanted spot, add its deeds, with its landings highest first."""
    cdef Story* story = <Story*>context
    cdef Deed* deeds
    cdef int i, place
    if memcmp(&at.spot, story.wanted, spot_size(at.game.ranks)):
        return False
    if reserve(&story.budget, &story.buffer, (story.count + at.deed_count + 1) * sizeof(Deed)):
        deeds = <Deed*>story.buffer.data + story.count
        for i in range(at.deed_count):
            place = i
            while place and is_landing(at.deeds[i]) and is_landing(deeds[place - 1]):
                if deeds[place - 1].card >= at.deeds[i].card:
                    break
                deeds[place] = deeds[place - 1]
                place -= 1
            deeds[place] = at.deeds[i]
        story.count += at.deed_count
    return True


cdef inline void tell_story(Story* story, Trial* trial) noexcept nogil:
    """Spots hold no moves: each step is found again by where it leads."""
    cdef Deed deeds[MAX_DEEDS]
    cdef Scene at
    cdef uint32_t following, index = link_forwards(&trial.store, trial.farthest)
    cdef int goal = trial.game.goal
    trial.game.goal = min(goal, 1)  # The steps were taken when it was lower.
    memset(story, 0, sizeof(Story))
    set_first_scene(&at, &trial.game, deeds)
    settle(&at)
    story.wanted = spot_at(trial, index)
    tell_step(story, &at)
    while index != trial.farthest:
        following = node_at(&trial.store, index).next_waiting
        story.wanted = spot_at(trial, following)
        visit_steps_from(trial, index, tell_step, story)
        index = following
    trial.game.goal = goal


cdef inline int place_in_talon(const Board* board, int code) noexcept nogil:
    cdef int place
    for place in range(board.talon_size):
        if board.talon[place] == code:
            return place
    return -1


cdef inline int which_lands(
    const Variant* game, const Board* board, const Deed* deeds, size_t count
) noexcept nogil:
    """The card for the first of these deeds: of the twins in hand, the next to go home from the tableau."""
    cdef int suit, suits = 0, kind = kind_of(deeds[0].card), first = deeds[0].card & ~7
    cdef size_t i
    for suit in range(board.suits):
        suits |= (place_in_talon(board, code_for(game.layout, first + suit)) >= 0) << suit
    suits &= of_kind(&game.hand, kind)
    for i in range(count):
        if deeds[i].card & ~7 == first and suits >> (deeds[i].card & 7) & 1:
            if deeds[i].act == HOME_FROM_TABLEAU:
                return deeds[i].card
            if deeds[i].act == HOME_FROM_TALON:
                suits ^= 1 << (deeds[i].card & 7)
    check(suits != 0, "a twin is left to land")
    return first + lowest(suits)


cdef inline int pile_for(const Board* board, int code) noexcept nogil:
    cdef int pile = 0
    while not fits_pile(board, code, pile):
        pile += 1
        check(pile < board.piles, "room is a pile that takes the card")
    return pile


cdef inline void spell_card(Line* line, int code, bint homeward) noexcept nogil:
    """Move a card, after the draws that reach it or the crossing that uncovers it."""
    cdef Board* board = &line.board
    cdef int child, pile, run = 0, place = place_in_talon(board, code)
    while place >= 0 and not board.deck_in_hand and board.waste != place + 1:
        spell_move(line, Move(TURN, RECYCLE if board.waste == board.talon_size else DRAW))
    pile = find_pile(board, code, &run)
    if homeward and run > 1:
        child = board.top[pile]
        while board.under[child] != code:
            child = board.under[child]
        spell_move(line, Move(child, pile_for(board, child)))
    spell_move(line, Move(code, HOME if homeward else pile_for(board, code)))


cdef inline void spell_trial(Line* line, Trial* trial) noexcept nogil:
    """The way to the win, or else to the spot with most cards home."""
    cdef const Layout* layout = trial.game.layout
    cdef Story story
    cdef int card, rank, suit
    cdef size_t i
    tell_story(&story, trial)
    cdef const Deed* deeds = <Deed*>story.buffer.data
    begin_line(line, &layout.start)
    line.budget.failure = story.budget.failure
    for i in range(0 if story.budget.failure else story.count):
        card = deeds[i].card
        if deeds[i].act == ONE_LANDS:
            card = which_lands(&trial.game, &line.board, deeds + i, story.count - i)
        spell_card(line, code_for(layout, card), not is_landing(deeds[i]))
    for rank in range(layout.start.ranks if trial.outcome == WON and not story.budget.failure else 0):
        for suit in range(layout.start.suits):
            if line.board.home[suit] == rank:
                spell_card(line, code_for(layout, 8 * rank + suit), True)
    free_buffer(&story.budget, &story.buffer)
