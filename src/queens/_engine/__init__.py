"""The rules of the game, over cards held as bytes. `turn.Turn` is the way to ask what is legal."""
