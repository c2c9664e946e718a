"""`queens play`: a match at the keyboard, and the `Screen` that shows it."""

import contextlib
import sys
from itertools import groupby

from rich.console import Console
from rich.text import Text

from queens import Deal, Game, Pass, Phase, PlayerView, QueensError, Variant, render
from queens._model.text import sanitize
from queens.bots import HeuristicBot
from queens.bots._bot import bot_seed
from queens.cli._options import BOTS, Seat
from queens.cli._saving import SaveFile

_HELP = """\
draw              (d) draw from the stock
take              (t) take the top card of the pile
pile 7 7          (p) take the pile with these two cards, or just "pile" if none are needed
meld 7 7 7 2      (m) lay cards: a new set, or more for your side's sets
layoff 2 on K     (l) the same, with the set for a wild named
discard 9         (x) discard, which ends your turn
deal                  deal the next round
pass                  end your turn, if house rules leave you no move
Name a suit when it matters: QS, 10H. JK is a joker.
hint, moves, table, score, rules, help, quit"""


class TerminalGame:
    """Plays a match with the people at one keyboard, and with bots in the other seats."""

    def __init__(
        self, game: Game, seats: list[Seat], file: SaveFile | None, seed: int | None
    ) -> None:
        self.game, self.seats, self.file = game, seats, file
        self.save_notice = ""  # Repeated at the end, as the screen may have been cleared since.
        self.screen = Screen([seat.name for seat in seats])
        self.bots = {
            number: BOTS[seat.bot](None if seed is None else bot_seed(seed, number))
            for number, seat in enumerate(seats)
            if seat.bot
        }
        people = [number for number in range(len(seats)) if number not in self.bots]
        # The seat whose cards may be on the screen, if any.
        self.at_keyboard = people[0] if len(people) == 1 else None
        # The last move that each person has been shown. The key None is for a spectator.
        self.last_shown = dict.fromkeys([*people, None], game.move_count or -1)

    def run(self) -> None:
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  (It gives input() editing and history.)
        self._update_and_save(self.game)
        self.screen.say("Type help for the moves, hint for advice, or quit.", "dim")
        try:
            while not self.game.state.is_over:
                self._next_move()
        except EOFError:
            self._quit()
        except KeyboardInterrupt:
            self._quit()
            raise
        else:
            self._show_result()
            if self.save_notice:
                self.screen.say(self.save_notice, "yellow")

    def _next_move(self) -> None:
        state = self.game.state
        if state.phase is Phase.ROUND_OVER:
            self._show_result()
            self._wait_for_enter("Press Enter for the next round. ")
            self._update_and_save(self.game.apply(Deal()))
        elif state.to_move in self.bots:
            move = self.bots[state.to_move].choose(state.view(state.to_move))
            self._update_and_save(self.game.apply(move))
        else:
            self._pass_keyboard(state.to_move)
            self._show_events(state.to_move)
            self.screen.show_table(state.view(state.to_move))
            self._update_and_save(self._ask_for_move())

    def _ask_for_move(self) -> Game:
        """Prompt until the person types a legal move, and return the game after it."""
        view = self.game.state.view(self.game.state.to_move)
        verbs = dict.fromkeys(str(move).split()[0] for move in view.legal_moves())
        if view.legal_moves() == (Pass(),):
            self.screen.say("The house rules leave you no move, so you must pass.", "yellow")
        while True:
            line = self.screen.ask(f"{', '.join(verbs)}> ")
            if not line.strip() or self._handle_request(line):
                continue
            try:
                game = self.game
                for move in view.parse(line):
                    game = game.apply(move)
            except QueensError as error:
                self.screen.say(str(error), "yellow")
            else:
                return game

    def _wait_for_enter(self, prompt: str) -> None:
        while self._handle_request(self.screen.ask(prompt)):
            pass

    def _handle_request(self, line: str) -> bool:
        """Handle a line such as "help" or "score". Return False for any other line."""
        view = self.game.state.view(self.at_keyboard)
        moves = view.legal_moves()
        match line.strip().lower():
            case "help" | "h" | "?":
                self.screen.say(_HELP)
            case "hint" if moves:
                self.screen.say(f"Try: {HeuristicBot(0).choose(view)}")
            case "moves" if moves:
                self.screen.say(", ".join(map(str, moves[:60])) + (", ..." if moves[60:] else ""))
            case "table":
                self.screen.show_table(view)
            case "score" | "scores":
                self.screen.say(render.score_sheet(view, names=self.screen.names))
            case "rules":
                self.screen.say(_rules_text(view.match_variant))
            case "quit" | "q" | "exit":
                raise EOFError
            case _:
                return False
        return True

    def _pass_keyboard(self, seat: int) -> None:
        """If another person had the keyboard, hide their cards and wait for this one."""
        if seat != self.at_keyboard:
            self.screen.clear()
            self.at_keyboard = None
            self.screen.say(f"It is {self.seats[seat].name}'s turn.", "bold")
            self._wait_for_enter("Press Enter when nobody else is looking. ")
            self.at_keyboard = seat

    def _show_events(self, seat: int | None) -> None:
        """Print the events since a seat last looked, joining each player's into one line."""
        events = self.game.events(seat, after=self.last_shown[seat])
        for actor, actor_events in groupby(events, key=lambda event: getattr(event, "seat", None)):
            first, *more = (event.describe(self.screen.names) for event in actor_events)
            if actor is None:
                self.screen.say("\n".join([first, *more]))
            else:
                name = self.seats[actor].name
                clauses = [first, *(sentence.removeprefix(f"{name} ") for sentence in more)]
                self.screen.say(", ".join(clause.removesuffix(".") for clause in clauses) + ".")
        self.last_shown[seat] = self.last_shown[None] = self.game.move_count

    def _show_result(self) -> None:
        one_person = len(self.seats) - len(self.bots) == 1
        if not one_person:
            self.screen.clear()
            self.at_keyboard = None
        self._show_events(self.at_keyboard)
        self.last_shown = dict.fromkeys(self.last_shown, self.game.move_count)
        self.screen.show_table(self.game.state.view(self.at_keyboard))
        heading, *rows = render.score_sheet(self.game.state, names=self.screen.names).split("\n")
        sides = self.game.state.variant.side_count
        row_count = max(1, 4 // sides) * sides  # The last round, or the last two for two sides.
        if self.game.state.is_over:
            row_count += 1  # The line that names the winner.
        self.screen.say(f"\n{heading}", "bold")
        self.screen.say("\n".join(rows[-row_count:]))

    def _update_and_save(self, game: Game) -> None:
        self.game = game
        if self.file and (notice := self.file.write(game)):
            self.screen.say(notice, "yellow")
            self.save_notice = notice

    def _quit(self) -> None:
        if self.file:
            # Save again: the last save may have been interrupted, or the file changed since.
            if notice := self.file.write(self.game) or self.save_notice:
                self.screen.say(f"\n{notice}", "yellow")
            self.screen.say(f"\nSaved. To resume: {self.file.resume_command()}")
        else:
            self.screen.say("\nNot saved. To keep a game, start it with --save FILE.")


def _rules_text(variant: Variant) -> str:
    try:
        return render.rules(variant)
    except QueensError as error:  # A saved game may have rules that can no longer start a match.
        return str(error)


class Screen:
    """Writes to the terminal and reads from it. `names` are the names of the seats."""

    def __init__(self, names: list[str] | None) -> None:
        self.names = names
        self.console = Console()

    def say(self, message: str, style: str = "") -> None:
        lines = [sanitize(line, strict=True) for line in message.split("\n")]
        # Use Text, so that brackets in a name are never read as markup.
        text = Text("\n".join(lines), style=style)
        text.highlight_regex(r"\b(10|[2-9JQKA])([♦♥]|[DH]\b)", "red")
        self.console.print(text, soft_wrap=not self.console.is_terminal)

    def show_table(self, view: PlayerView) -> None:
        plain = not self.console.encoding.startswith("utf")
        heading, _, rest = render.text(view, names=self.names, ascii=plain).partition("\n")
        self.say(f"\n{heading}", "bold")
        self.say(rest)

    def ask(self, prompt: str) -> str:
        """Read a line from the player. Raises EOFError at the end of input."""
        answer = input(prompt)
        if not sys.stdin.isatty():
            self.say(answer)  # Piped input is not echoed.
        return answer

    def clear(self) -> None:
        """Clear the screen and its scroll-back, so that the next player sees nobody's cards."""
        if self.console.is_terminal and not self.console.is_dumb_terminal:
            self.console.clear()
            self.console.file.write("\x1b[3J")
