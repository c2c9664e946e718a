"""A whole front-end: you against a bot, with no rule of the game in it."""

from queens import Game, QueensError, Variant, render
from queens.bots import HeuristicBot

NAMES = ["Player", "Bot"]
YOU = 0


def play(game: Game) -> None:
    bot, told = HeuristicBot(), -1
    while True:
        for event in game.events(YOU, after=told):
            print(event.describe(NAMES))
        told, view = game.move_count, game.state.view(game.state.to_move)
        if view.is_over:
            break
        if view.seat != YOU:
            game = game.apply(bot.choose(view))
            continue
        print(f"\n{render.text(view, names=NAMES, ascii=True)}")
        try:
            for move in view.parse(input(f"Your move, such as '{view.legal_moves()[0]}': ")):
                game = game.apply(move)
        except QueensError as refusal:
            print(refusal)
    print(render.score_sheet(game.state, names=NAMES))


if __name__ == "__main__":
    try:
        play(Game.new(Variant.solo(players=2)))
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye.")
