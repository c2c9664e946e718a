"""What a game is made of: cards, moves, results and errors. It knows no rule."""
