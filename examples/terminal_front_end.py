"""A whole front-end: you against a bot, with no rule of the game in it."""

from queens import Game, QueensError, Variant, parse_move, render
from queens.bots import HeuristicBot

NAMES = ["Player", "Bot"]
YOU = 0


def play(game: Game) -> None:
    bot = HeuristicBot()
    print(*(event.describe(NAMES) for event in game.events(YOU)), sep="\n")
    while not game.state.is_over:
        seat, played = game.state.to_move, game.move_count
        view = game.state.view(seat)
        if seat == YOU:
            print(f"\n{render.text(view, names=NAMES, ascii=True)}")
            try:
                game = game.apply(
                    parse_move(input(f"Your move, such as '{view.legal_moves()[0]}': "))
                )
            except QueensError as refusal:
                print(refusal)
        else:
            game = game.apply(bot.choose(view))
        for event in game.events(YOU, since=played):
            if event.move_number > played:
                print(event.describe(NAMES))
    print(render.score_sheet(game.state, names=NAMES))


if __name__ == "__main__":
    try:
        play(Game.new(Variant.mille()))
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye.")
