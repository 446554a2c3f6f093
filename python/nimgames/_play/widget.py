"""The board to click in a notebook. Python draws it, and the page only reports clicks."""

from typing import Any

import anywidget
import traitlets

from nimgames._display.svg import Canvas, escape
from nimgames._play.match import Match

_MOST_LISTED, _MOST_CHARACTERS = 500, 600

_SCRIPT = """
function render({ model, el }) {
  // Keys that are typed in the list are not the notebook's shortcuts.
  el.dataset.lmSuppressShortcuts = "true";
  el.addEventListener("keydown", (event) => event.stopPropagation());
  const paint = () => {
    const focused = el.contains(document.activeElement) && document.activeElement.dataset.control;
    const scrolled = el.querySelector(".nimgames-board")?.scrollLeft ?? 0;
    el.innerHTML = model.get("html");
    el.querySelector(".nimgames-board").scrollLeft = scrolled;
    if (focused) el.querySelector(`[data-control=${focused}]`)?.focus({ preventScroll: true });
  };
  const send = (message) => model.send({ ...message, turn: el.firstElementChild.dataset.turn });
  model.on("change:html", paint);
  paint();
  el.addEventListener("click", (event) => {
    const target = event.target.closest("[data-pick], [data-action]");
    // The second click of a double click would undo the first, or act on the next position.
    if (target && event.detail < 2) send(target.dataset);
  });
  el.addEventListener("change", (event) => send({ action: "select", place: event.target.value }));
}
export default { render };
"""

_STYLE = """
.nimgames { color: var(--jp-content-font-color1, inherit); font-family: sans-serif; }
.nimgames [data-pick] { cursor: pointer; }
.nimgames [data-pick]:hover { opacity: 0.7; }
.nimgames-board { overflow-x: auto; }
.nimgames p { margin: 6px 0; }
.nimgames button, .nimgames select {
  margin: 2px 6px 2px 0; padding: 3px 8px; max-width: 100%; font: inherit; color: inherit;
  background: var(--jp-layout-color2, #8882); border: 1px solid #8888; border-radius: 4px;
}
.nimgames button:disabled { opacity: 0.45; }
"""


class Board(anywidget.AnyWidget):
    _esm = _SCRIPT
    _css = _STYLE
    html = traitlets.Unicode().tag(sync=True)

    def __init__(self, match: Match) -> None:
        super().__init__()
        self._match, self._page = match, 0
        # The turn that `_pointer_to_list` last looked at, and what it found.
        self._pointer: tuple[int, list[str]] = (-1, [])
        match.on_wait = self._paint
        self.on_msg(self._receive)
        self._paint()

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        # A click that was made while the computer thought belongs to a position that has gone.
        if message.get("turn") != str(self._match.turn):
            return
        try:
            self._act(message.get("action"), message)
        except KeyboardInterrupt:
            self._match.news = ["That was interrupted, so the board is as it was before."]
        except Exception as error:  # A widget has nowhere else to show it.
            self._match.news = [f"{type(error).__name__}: {error}", "The board is as it was before."]
        self._paint()

    def _act(self, action: str | None, message: dict[str, Any]) -> None:
        match = self._match
        self._page = self._page + 1 if action == "more" else 0
        if "pick" in message:
            match.click(message["pick"])
        elif action == "select" and message["place"]:
            place = int(message["place"])
            match.select(match.steps[place])
            self._page = place // _MOST_LISTED
        elif action in ("select", "clear"):
            match.select(None)
        elif action == "play" and match.selected:
            match.play(match.selected)
        elif action == "hint":
            self._paint(is_thinking=True)
            match.hint()
        elif action == "undo":
            match.undo()
        elif action in ("first", "second"):
            match.restart(action == "first")

    def _paint(self, is_thinking: bool = False) -> None:
        match, canvas = self._match, Canvas([self._match.chosen])
        is_thinking = is_thinking or (bool(match.steps) and not match.is_users_turn)
        match.rules.drawing.draw(canvas, match.state)
        lines = [*match.rules.facts(match.state), *match.news]
        lines += ["The computer is thinking…"] if is_thinking else self._pointer_to_list(canvas.pieces)
        buttons = [
            ("hint", "Hint", bool(match.steps)),
            ("undo", "Undo", match.can_undo),
            ("first", "New game, I start", True),
            ("second", "New game, the computer starts", True),
        ]
        controls = "".join(_button(action, label, is_on and not is_thinking) for action, label, is_on in buttons)
        self.html = (
            f'<div class="nimgames" data-turn="{"" if is_thinking else match.turn}">'
            f"<p>{escape(match.rules.heading, _MOST_CHARACTERS)}</p>"
            f'<div class="nimgames-board">{canvas.svg("the position")}</div>'
            f'<div role="status">{"".join(f"<p>{escape(line, _MOST_CHARACTERS)}</p>" for line in lines)}</div>'
            f"<div>{self._moves() if match.steps and not is_thinking else ''}</div><div>{controls}</div></div>"
        )

    def _pointer_to_list(self, drawn: set[str]) -> list[str]:
        """A line, if clicks cannot make every move. Of a long list, a page's worth is looked at, evenly spread."""
        match = self._match
        if self._pointer[0] != match.turn:
            sample = match.steps[:: 1 + len(match.steps) // _MOST_LISTED]
            shown = [any(picks and picks <= drawn for picks in match.rules.picks(match.state, step)) for step in sample]
            which = "Some moves" if drawn else "The moves"
            self._pointer = match.turn, [f"{which} have no pieces to click: choose from the list."] * (not all(shown))
        return self._pointer[1]

    def _moves(self) -> str:
        """One page of the list, and the button that plays the selection."""
        match, offered = self._match, self._match.offered()
        selected = match.selected and match.selected.words
        pages = -(-len(offered) // _MOST_LISTED)
        page = self._page % pages
        listed = {str(place): match.steps[place].words for place in offered[page * _MOST_LISTED :][:_MOST_LISTED]}
        # The first entry is the selection if that is on another page.
        entries = {"": "Choose a move" if selected in (None, *listed.values()) else selected} | listed
        choices = "".join(
            f'<option value="{place}"{" selected" * (words == selected)}>{escape(words, _MOST_CHARACTERS)}</option>'
            for place, words in entries.items()
        )
        parts = [f'<select aria-label="moves" data-control="list">{choices}</select>']
        if pages > 1:
            parts.append(_button("more", f"More moves ({page + 1} of {pages})", True))
        parts.append(_button("play", f"Play: {selected}" if selected else "Play", bool(selected)))
        return "".join([*parts, _button("clear", "Clear", bool(selected or match.chosen))])


def _button(action: str, label: str, is_enabled: bool) -> str:
    state = "" if is_enabled else " disabled"
    return f'<button data-action="{action}" data-control="{action}"{state}>{escape(label, _MOST_CHARACTERS)}</button>'
