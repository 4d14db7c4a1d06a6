"""The board in a real browser: as `klondike serve`, as a replay, and in Jupyter Notebook."""

import re
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from serving import CHROMIUM, ENVIRONMENT, OFFLINE, running, served

import klondike
from klondike import Deal, Game

if CHROMIUM is None:
    pytest.skip("the board's tests need Chromium, and none is installed", allow_module_level=True)

import nbformat
from browsing import (
    LATEST,
    Person,
    cards_shown,
    click,
    play,
    press,
    rescue,
    saved,
    target_of,
    top_edge,
)
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000
SMALL = {"piles": 4, "ranks": 5}
THROWN_AWAY = ("--seed=46", "--draw=3", "--after=47 DR1 W6 W2")
STUCK_SEED, STUCK = 51, "DR2 WC 1C W1 31 F3 DR1 WH DR1 W3 NEW DR1"  # Plain play, and a win thrown away.
PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
# The widget in place of the page, as marimo mounts it. Its model passes requests on to the server.
IN_A_SHADOW_ROOT = """async (game) => {
  const host = document.createElement("div"), el = host.attachShadow({ mode: "open" });
  el.append(...[...document.querySelectorAll("[rel=stylesheet]")].map((link) => link.cloneNode()));
  document.body.replaceWith(document.createElement("body"));
  document.body.append(host);
  const model = { get: () => false, on: (_, receive) => model.receive = receive };
  model.send = async (text) => {
    const body = text.replace('"game":{}', `"game":${JSON.stringify(game)}`);
    const reply = await (await fetch("rpc", { method: "POST", body })).text();
    if (reply) model.receive(reply);
  };
  (await import("./widget.js")).default.render({ model, el });
}"""
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser, request):
    device = getattr(request, "param", {"viewport": {"width": 1200, "height": 900}})
    with browser.new_context(**device, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


@pytest.fixture
def board(page):
    """Opens the page of a new server. The page must throw nothing, and ask no other host for anything."""
    errors, hosts = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    with ExitStack() as servers:

        def open_board(*arguments):
            page.goto(servers.enter_context(served(*arguments))[1])
            page.wait_for_selector(".card:not(.buried)")

        yield open_board
    assert (errors, hosts - {None}) == ([], {"127.0.0.1"})


@pytest.mark.parametrize("rule", ["draw", "deck_in_hand"])
def test_a_game_is_won_by_clicks_and_drags(page, board, rule):
    win = klondike.solve(Deal.shuffled(2, **SMALL), **{rule: 2 if rule == "draw" else True})
    board("--seed=2", "--piles=4", "--ranks=5", "--draw=2" if rule == "draw" else "--deck-in-hand")
    expect(page.locator(".status")).to_contain_text(f"Can be won in {win.length} moves")
    for number, move in enumerate(win.moves):
        play(page, move, drag=number % 3 == 2)
    expect(page.locator(".status")).to_contain_text(f"You won, in {win.length} moves!")
    assert saved(page).history == win.moves


def test_the_keyboard_plays_and_the_game_survives_a_reload(page, board):
    board("--seed=46", "--draw=3")
    press(page, "4", "7", " ", "w", "6", "w", "2", "w", "f", "ArrowLeft", "Control+z")
    page.reload()
    page.wait_for_selector(".card:not(.buried)")
    press(page, "ArrowRight")
    page.get_by_label("Pick up A♠").focus()
    press(page, "Enter", "Tab", "Enter")
    assert " ".join(move.compact() for move in saved(page).history) == "47 F4 DR1 W6 W2 W3"


def test_a_reload_finds_the_game_while_the_address_is_behind(page, board):
    board("--seed=46", "--draw=3")
    opening = page.url
    page.evaluate("() => { history.replaceState = () => {}; }")  # Chromium ignores too many changes.
    press(page, "4", "7", " ", "ArrowLeft")
    click(page, "Share")
    shared = page.get_by_label("Address").input_value()
    assert page.url == opening != shared
    page.reload()
    expect(page.locator(".history .played")).to_have_count(1)
    expect(page.locator(".history .ahead")).to_have_count(1)
    expect(page.locator(".message")).to_be_empty()
    expect(page).to_have_url(shared)

    page.goto(opening)
    expect(page.locator(".message")).to_contain_text("Your last game is kept")
    expect(page.locator(".history .played")).to_have_count(0)
    page.go_back()
    expect(page.locator(".history .played")).to_have_count(1)


def test_the_losing_move_is_marked_and_only_a_peek_shows_hidden_cards(page, board):
    board(*THROWN_AWAY)
    page.dblclick("[data-card=AS]")
    expect(page.locator(".losing")).to_have_text("5A♠ home from waste")
    expect(page.locator(".status")).to_contain_text("Cannot be won")
    click(page, "Go back to it")
    expect(page.locator(".status")).to_contain_text("Can be won in")
    assert (page.locator(".arrow.good").count(), page.locator(".arrow.bad").count()) == (1, 1)
    hidden = saved(page).visible.unknown_cards
    names = [f"{card[0].replace('T', '10')}{'♣♦♠♥'[card.suit]}" for card in hidden]
    assert not [name for name in names if name in page.content()]
    click(page, "Peek")
    assert cards_shown(page) >= set(hidden)
    page.locator(".solution .moves button").last.click()
    expect(page.locator(".status")).to_contain_text("You won")


def test_a_lost_deal_says_why_and_leads_to_its_best_score(page, board):
    board("--seed=23")
    expect(page.locator(".status")).to_contain_text("lost from the start")
    click(page, "Peek to see why")
    expect(page.locator(".reason")).to_contain_text("These cards block each other")
    blamed = page.eval_on_selector_all(".blamed", "cards => cards.map(card => card.dataset.card)")
    assert set(blamed) == set(klondike.explain(Deal.shuffled(23)).cards)
    home = klondike.best_score(Deal.shuffled(23)).cards_home
    expect(page.locator(".score")).to_have_text(f"At best, {home} of 52 cards get home.")
    expect(page.locator(".status")).to_have_attribute("aria-busy", "false")
    page.locator(".solution .moves button").last.click()
    expect(page.locator("[data-place=foundation]")).to_have_count(home)


def test_a_mistyped_card_is_corrected_and_a_challenge_picked(page, board):
    deal = Deal.shuffled(13, **SMALL)
    person = Person(page, deal, draw=3, challenge="2 of 3C 3D 3S")
    board("--piles=4", "--ranks=5")
    click(page, "Enter my board")
    page.get_by_label("Draw 3", exact=True).check()
    click(page, "Yes, it is at its opening")
    tops = [column[-1] for column in deal.position.tableau]
    person.pick(*tops[:-1])
    press(page, *(wrong := deal.position.stock[0]), "Enter")
    expect(page.locator(".status")).to_contain_text("16 cards are unknown")
    click(page, "Correct a card")
    person.pick(wrong, tops[-1])
    click(page, "Challenge")
    person.pick("3C", "3D", "3S")
    page.get_by_label("How many of them").fill("2")
    click(page, "Set the challenge")
    expect(page.locator(".challenge")).to_contain_text("0 of 2 home")


def test_a_lost_board_is_rescued_and_then_won_by_the_short_line(page, board):
    deal = Deal.shuffled(STUCK_SEED, **SMALL)
    board("--piles=4", "--ranks=5", "--draw=3")
    person = rescue(page, deal, STUCK)
    click(page, "Show the short line")
    expect(page.locator(".guide h2").first).to_have_text("Restart your game")
    person.follow()
    assert person.table().is_won
    expect(page.locator(".status")).to_contain_text(
        f"You won, in {klondike.solve(deal, draw=3).length} moves"
    )


@pytest.mark.parametrize("page", [PHONE], indirect=True, ids=["phone"])
def test_a_game_is_won_by_touch_and_the_palette_fits_a_phone(page, board):
    win, screen = klondike.solve(Deal.shuffled(2, **SMALL), draw=2), page.context.new_cdp_session(page)

    def touch(kind, *selectors):
        points = [dict(zip("xy", top_edge(page, each), strict=True)) for each in selectors]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    board("--seed=2", "--piles=4", "--ranks=5", "--draw=2")
    for number, move in enumerate(win.moves):
        touch("Start", f"[data-card='{move.card}']" if move.card else "[aria-label=Draw]")
        if move.card and (move.target != "foundation" or number % 2):
            touch("Move", "[aria-label='The table']")
            touch("Move", target_of(move))
        touch("End")
        expect(page.locator(".history .moves")).to_have_attribute("data-at", re.compile(f" {number + 1}$"))
    assert saved(page).history == win.moves

    click(page, "Enter my board")
    page.get_by_label("Piles").fill("7")
    page.get_by_label("Ranks").fill("13")
    click(page, "No, enter it as it stands")
    for part in (".table", ".ask h2", "[data-pick=KH]", "text=Play this board"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    key = page.locator("[data-pick=KH]").bounding_box()
    assert min(key["width"], key["height"]) >= 44


def test_house_rules_are_chosen_in_the_dialog_and_played(page, board):
    game = Game(Deal.shuffled(2), rules="thumb-and-pouch", passes=None)
    board()
    press(page, "n")
    page.get_by_label("Seed").fill("2")
    page.get_by_text("house rules and shape").click()
    page.get_by_label("Thumb and pouch").check()
    page.locator("[name=passes]").fill("")
    click(page, "Start")
    expect(page.locator(".caption")).to_have_text(f"Seed 2 · {game.rules}")
    usual = Game(Deal.shuffled(2)).legal_moves()
    play(page, move := next(move for move in game.legal_moves() if move not in usual))
    assert saved(page).history == (move,)


def test_the_keyboard_keeps_its_focus_in_a_shadow_root(page, board):
    board("--seed=46", "--draw=3")
    page.evaluate(IN_A_SHADOW_ROOT, page.evaluate(LATEST)["game"])
    page.get_by_label("Pick up 9♦").focus()
    press(page, "Enter", "Enter", " ", "w", "6")
    expect(page.locator(".history .played")).to_have_text(["19♦ on 10♠ 4→7", "2draw", "34♥ on 5♣ waste→6"])


def test_new_games_come_by_number_and_from_text(page, board):
    board()
    press(page, "n")
    page.get_by_label("By number").check()
    page.get_by_label("Number", exact=True).fill("24")
    page.get_by_label("As numbered by").select_option("pysol")
    click(page, "Start")
    expect(page.locator(".caption")).to_contain_text("Deal 24")
    assert saved(page).start == Deal.numbered(24, "pysol").position
    press(page, "n")
    page.get_by_label("Paste or open").check()
    page.get_by_label("Text", exact=True).fill(Deal.numbered(7).position.pysol())
    page.get_by_label("Vegas 3").check()
    click(page, "Start")
    expect(page.locator(".caption")).to_contain_text("3 passes")
    assert saved(page).start == Deal.numbered(7).position


def test_names_and_messages_with_markup_stay_text(page, board):
    board(*THROWN_AWAY, "--suit-names=D=<u>d</u>")
    expect(page.locator(".history")).to_contain_text("9<u>d</u> on 10♠")
    expect(page.locator("[data-card='9D']")).to_contain_text("<u>d</u>")
    press(page, "n")
    page.get_by_label("Paste or open").check()
    page.get_by_label("Text", exact=True).fill("<u>x</u>")
    click(page, "Start")
    expect(page.locator("dialog .problem")).to_contain_text("<u>x</u>")
    assert page.locator("u").count() == 0


def test_a_move_cancels_the_search_and_does_not_wait_for_it(page, board):
    def is_long_search(request):
        return '"solve"' in (request.post_data or "") and '"any"' not in request.post_data

    with page.expect_request(is_long_search):
        board("--seed=1", "--piles=9", "--ranks=16", "--suits=6")
    with page.expect_event("requestfailed", is_long_search):
        press(page, " ")
    expect(page.locator(".history [aria-current]")).to_have_text("1draw")


def test_the_replay_steps_through_its_line(page, tmp_path):
    win = klondike.solve(Deal.shuffled(2, **SMALL))
    html = klondike.replay_html(win.position, win.moves, title="<u>t</u>", suit_names={"S": "</script><u>"})
    (tmp_path / "win.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "win.html").as_uri())
    expect(page.locator(".moves button").last).to_contain_text(str(win.length))
    click(page, "Play")
    expect(page.locator(".moves .played").nth(1)).to_be_attached()
    press(page, "End")
    assert (page.locator("[data-place=foundation]").count(), page.locator("u").count()) == (20, 0)
    page.locator(".moves button").first.click()
    expect(page.get_by_label("Step")).to_have_value("1")


def wait_for_port(port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    pytest.fail(f"nothing listens on port {port}")


def test_the_widget_is_played_in_jupyter_notebook(page, tmp_path):
    cells = (
        "from klondike import *\ngame = Game(Deal.shuffled(46), draw=3)\ngame_widget(game)",
        "print('played', *(move.compact() for move in game.history))",
    )
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "game.ipynb")
    token = secrets.token_hex()
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    environment = ENVIRONMENT | folders | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(tmp_path / "ipython")}
    command = ("-m", "notebook", "--ip=127.0.0.1", "--port=0", "--no-browser", "--allow-root")
    with running(*command, cwd=tmp_path, env=environment, stderr=subprocess.STDOUT) as jupyter:
        address = next(
            found[0] for line in jupyter.stdout if (found := re.search(r"http://127.0.0.1:[1-9]\d*", line))
        )
        wait_for_port(int(address.rpartition(":")[2]))  # Jupyter names its address before it listens there.
        page.goto(f"{address}/notebooks/game.ipynb?token={token}")
        # This button comes to life once the kernel has answered.
        expect(page.get_by_role("button", name="Enable Debugger")).to_be_enabled()
        run_cell = page.get_by_role("button", name="Run this cell and advance")
        run_cell.click()
        expect(page.locator(".status")).to_contain_text("Can be won")
        page.locator(".table").scroll_into_view_if_needed()
        play(page, Game(Deal.shuffled(46), draw=3).legal_moves()[0])
        press(page, " ", "w", "6")
        page.locator(".jp-Cell .cm-content").nth(1).click()
        run_cell.click()
        expect(page.locator(".jp-OutputArea-output").last).to_have_text("played 47 F4 DR1 W6")
