"""Positions, layouts and grids. Nothing here solves."""
