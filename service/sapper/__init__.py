"""A Minesweeper solver."""
