"""The board and the pictures in JupyterLab, as a user meets them."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import nimgames as ng
from samples import BUSHES

pytestmark = [
    pytest.mark.filterwarnings("ignore"),
    pytest.mark.skipif(not shutil.which("chromium") and not os.environ.get("CI"), reason="needs Chromium"),
]
IS_READY = """() => {
    const session = window.jupyterapp?.shell.currentWidget?.sessionContext;
    return session?.isReady && session.kernelDisplayStatus == "idle";
}"""

SETUP = """import time
import nimgames as ng
def endless(n):
    while n == 4: time.sleep(0.01)
    return range(n)[::-1]
def failing(n):
    return range(n)[::-1] if n != 1 else 1 / 0
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """A notebook whose first and last cells have output from elsewhere, which is not trusted."""
    folder = tmp_path_factory.mktemp("lab")
    picture = ng.Nim().show([3, 4, 5])
    output = nbformat.v4.new_output("display_data", {"text/html": picture._repr_html_()})
    cells = [nbformat.v4.new_code_cell("", outputs=[output]), nbformat.v4.new_code_cell("")]
    theorem = nbformat.v4.new_output("display_data", {"text/html": ng.FibonacciNim().theorem()._repr_html_()})
    cells.append(nbformat.v4.new_code_cell("", outputs=[theorem]))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "game.ipynb")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for name in ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]:
        environment[name] = str(folder / name)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token = os.urandom(16).hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly", "--expose-app-in-browser"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--ServerApp.port_retries=0"]
    expect.set_options(timeout=60_000)
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=environment) as server:
        try:
            while not list((folder / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")):
                assert server.poll() is None
                time.sleep(0.2)
            time.sleep(1)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
                )
                page = browser.new_page(viewport={"width": 1400, "height": 1400})
                page.goto(f"http://127.0.0.1:{port}/lab/tree/game.ipynb?token={token}")
                # The page shows an idle kernel a moment before it runs cells, so the application itself is asked.
                page.wait_for_function(IS_READY, timeout=120_000)
                yield page
        finally:
            server.terminate()


def run(page, code):
    script = """(code) => {
        const notebook = jupyterapp.shell.currentWidget.content;
        notebook.activeCellIndex = 1;
        notebook.activeCell.model.sharedModel.setSource(code);
        return jupyterapp.commands.execute("notebook:run-cell");
    }"""
    page.evaluate(script, SETUP + code)


class Board:
    def __init__(self, page, arguments):
        run(page, f"ng.play({arguments})")
        self.element = page.locator(".nimgames")
        self.says("Your move.")

    def says(self, words):
        expect(self.element).to_contain_text(words)

    def piece(self, name):
        return self.element.locator(f'[data-pick="{name}"]')

    def button(self, action):
        return self.element.locator(f"[data-action={action}]")

    def change(self, act):
        """Waits until the board is drawn again."""
        self.element.evaluate("(board) => board.dataset.isOld = 'yes'")
        act()
        expect(self.element).not_to_have_attribute("data-is-old", "yes")

    def click(self, *names):
        for name in names:
            # A thin line has no area of its own to aim at.
            self.change(lambda name=name: self.piece(name).dispatch_event("click"))

    def press(self, action):
        self.change(self.button(action).click)
        expect(self.button("first")).to_be_enabled()

    def offers(self, words):
        expect(self.button("play")).to_have_text(f"Play: {words}")
        assert self.element.locator("option:checked").inner_text() == words

    def heaps(self, count):
        return tuple(self.element.locator(f'[data-pick^="{row}:"]').count() for row in range(count))


def test_a_picture_shows_in_a_notebook_whether_it_is_trusted_or_not(page):
    untrusted, trusted = (page.locator(".jp-Cell").nth(index).locator(".jp-OutputArea-output") for index in (0, 1))
    expect(untrusted.locator("img")).to_be_visible()
    assert untrusted.inner_text().strip() == ""
    run(page, "ng.Nim().show([3, 4, 5])")
    expect(trusted.locator("svg")).to_be_visible()
    expect(trusted.locator("img")).to_be_hidden()
    # One picture's style sheet must not uncover the text of the other.
    expect(untrusted.locator("img")).to_be_visible()
    assert untrusted.inner_text().strip() == ""


def test_a_theorem_has_its_diagram_in_a_notebook_that_is_not_trusted(page):
    output = page.locator(".jp-Cell").nth(2).locator(".jp-OutputArea-output")
    expect(output.locator("img")).to_be_visible()
    assert output.locator("img").evaluate("(image) => image.naturalWidth") > 200
    assert output.locator("svg").count() == 0
    assert output.inner_text().partition("is not listed.")[2].split()[:2] == ["state", "accepts"]


def test_a_game_is_won_by_clicks(page):
    board = Board(page, "ng.Nim(), [3, 4, 5]")
    board.press("second")
    assert board.heaps(3) == (1, 4, 5)
    board.press("first")
    while any(before := board.heaps(3)):
        after = ng.Nim().winning_move(before).position
        row = next(row for row in range(3) if after[row] != before[row])
        board.change(board.piece(f"{row}:{after[row]}").click)
        board.press("play")
    board.says("The computer has no move. You win.")


def test_what_is_shown_is_what_is_played(page):
    board = Board(page, "ng.Wythoff(), (9, 14)")
    expect(board.button("play")).to_be_disabled()
    board.click("0:6")
    selected = board.element.locator("option:checked").inner_text()
    board.offers(selected)
    board.press("play")
    board.says(f"You: {selected}.")
    assert "take 3" in selected
    board.press("undo")
    board.press("hint")
    board.press("play")
    board.says(f"You: {ng.Wythoff().winning_move((9, 14))}.")
    board.press("undo")
    board.change(lambda: board.element.locator("select").select_option(index=4))
    board.offers(board.element.locator("option").nth(4).inner_text())


def test_a_click_in_kayles_is_about_one_pin(page):
    board = Board(page, "ng.Kayles(), [2, 1, 1, 1]")
    board.click("0:0")
    board.offers("1st heap: take 1 from 2, leaving 1")


def test_a_double_click_acts_once(page):
    board = Board(page, "ng.Nim(), [5, 6, 9]")
    board.change(lambda: board.piece("0:4").dblclick(delay=150))
    board.offers("1st heap: take 1 from 5, leaving 4")
    board.press("play")
    board.click("1:0")
    board.press("play")
    board.change(lambda: board.button("undo").dblclick(delay=150))
    board.press("hint")
    expect(board.button("undo")).to_be_enabled()


def test_a_click_that_is_no_move_gets_a_reason(page):
    board = Board(page, "ng.Cram(), [[1, 1, 0, 1], [1, 1, 0, 0]]")
    board.click("0:3")
    board.says("No move takes that.")
    board.click("0:0", "1:1")
    board.says("No move takes those pieces together")
    board.click("1:0")
    board.offers("cover row 2 column 1 and row 2 column 2")
    board = Board(page, "ng.Kayles(), [7]")
    board.click("0:0", "0:3", "0:4")
    board.offers("take 2 from 7, leaving 2 and 3")
    state = ng.tabletop.Apples.deal(1)
    board, (row, column) = Board(page, "ng.tabletop.Apples.deal(1)"), state.legal_moves()[0]
    far = next((r, c) for r in range(5) for c in range(5) if (r, c) not in state.legal_moves())
    board.click("{}:{}".format(*far))
    board.says("in the row or the column of the picker")
    board.click(f"{row}:{column}")
    board.offers(f"take ({row}, {column})")


def test_the_move_shows_at_once_and_an_interrupt_leaves_the_board_alive(page):
    board = Board(page, "ng.Game.from_options(endless), 6")
    board.change(lambda: board.element.locator("select").select_option(label="move from 6 to 5"))
    board.button("play").click()
    board.says("You: move from 6 to 5.")
    board.says("The computer is thinking")
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    board.says("That was interrupted")
    board.press("first")
    board.says("Your move.")


def test_a_start_that_fails_keeps_the_user_in_the_same_seat(page):
    board = Board(page, "ng.Game.from_options(failing), 3")
    board.press("second")
    board.says("ZeroDivisionError")
    board.change(lambda: board.element.locator("select").select_option(label="move from 3 to 0"))
    board.press("play")
    board.says("You win.")


def test_the_computer_gives_up_on_a_large_board_and_says_so(page):
    board = Board(page, "(cram := ng.Cram()), setattr(cram, 'limits', ng.Limits(positions=10**12)) or cram.start(8, 8)")
    board.click("0:0", "0:1")
    board.press("play")
    board.says("this is a guess")


def test_a_table_game_tells_its_story(page):
    board = Board(page, "ng.tabletop.Lobo77([[7, 8, 9, 10, 10]] * 3, [3, 4], total=70)")
    board.click("0")
    board.press("play")
    for words in ("You lose a chip, as the total is 77.", "The round ends.", "Computer 1: play", "Computer 2: play"):
        board.says(words)
    board = Board(page, "ng.tabletop.Lobo77([[7, 8, 9, 10, 10]] * 2, [3, 4], total=70, chips=[0, 0])")
    board.click("0")
    board.press("play")
    board.says("Only one player is left. The computer wins.")


def test_keys_in_the_list_stay_in_the_list(page):
    board = Board(page, "ng.Nim(), [3, 4]")
    board.element.locator("select").focus()
    board.change(lambda: page.keyboard.press("ArrowDown"))
    page.keyboard.press("m")
    board.change(lambda: page.keyboard.press("ArrowDown"))
    board.offers(board.element.locator("option").nth(2).inner_text())
    assert page.evaluate("jupyterapp.shell.currentWidget.content.widgets[1].model.type") == "code"


def test_a_move_in_both_heaps_can_start_at_a_bar(page):
    board = Board(page, "ng.Wythoff(), (30, 46)")
    board.click("1:all", "0:27")
    expect(board.button("play")).to_contain_text("both")


def test_doubled_edges_can_be_cut_and_vertices_have_their_numbers(page):
    board = Board(page, "ng.Hackenbush(), [(0, 7), (7, 8), (0, 7)]")
    assert sorted(board.element.locator("svg text").all_text_contents()) == ["0", "7", "8"]
    for edge in "02":
        board.click(edge)
        expect(board.button("play")).to_be_enabled()
        board.press("clear")


# For each edge, the places on the screen at which the pointer would meet it and nothing else.
EXPOSED = """(paths) => paths.map((path) => {
    const places = [];
    for (let along = 0; along < path.getTotalLength() && places.length < 10; along += 2) {
        const { x, y } = path.getPointAtLength(along).matrixTransform(path.getScreenCTM());
        const met = document.elementsFromPoint(x, y).filter((element) => element instanceof SVGGeometryElement);
        if (met.length == 1 && met[0] == path) places.push([x, y]);
    }
    return places;
})"""


def test_the_pointer_can_reach_every_edge_of_a_bush(page):
    other = page.context.browser.new_page(viewport={"width": 1000, "height": 8000})
    for edges in BUSHES:
        other.set_content(ng.Hackenbush().show(edges))
        places = other.locator("path[data-pick]").evaluate_all(EXPOSED)
        assert [len(each) >= 6 for each in places] == [True] * len(edges)
    other.close()


def test_each_of_four_loops_is_cut_with_the_mouse(page):
    board = Board(page, "ng.Hackenbush(), [(0, 1), (1, 1), (1, 2), (1, 1), (2, 1), (1, 1), (1, 1)]")
    board.element.scroll_into_view_if_needed()
    for edge in range(7):
        place = board.piece(edge).evaluate_all(EXPOSED)[0][-1]
        board.change(lambda place=place: page.mouse.click(*place))
        expect(board.piece(edge)).to_have_attribute("stroke-width", "7")
        expect(board.button("play")).to_be_enabled()
        board.press("clear")


def test_the_poison_says_why_it_stays(page):
    board = Board(page, "ng.Chomp(), [3, 3]")
    board.change(board.piece("0:0").click)
    expect(board.element.get_by_role("status")).to_contain_text("poisoned, so it cannot be taken")
