"""How one table plays: the options, the presets and what the cards are worth."""
