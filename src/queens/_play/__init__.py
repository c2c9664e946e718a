"""The values that users hold: states, views, games, their events, and score pads."""
