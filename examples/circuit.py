"""Decide whether a circuit can be satisfied by asking whether a board is consistent.

The circuit is an AND of OR gates. Each input is a wire running down the board, and each OR gate
a wire running across, which carries a mine for as long as no input has satisfied it. A gate's
wire starts at a known mine and ends at a safe cell, so some input on the way must switch it off.

Run `python examples/circuit.py`.
"""

import sapper

# One corner of a tile holds a mine: a lower one if the input is true, a right one if the gate is unsatisfied.
TILE = [
    "---.----",
    "---1----",
    "--.-.---",
    ".1-1--.1",
    "--.-.---",
    "---1----",
    "---.----",
    "---1----",
]
SIDE, MIDDLE = len(TILE), 3
# One more clue passes the gate's mine on. Its row decides which of the right corners it sees.
EXIT_COLUMN = 5
EXIT_ROW = {"crossing": MIDDLE, "wants true": MIDDLE - 1, "wants false": MIDDLE + 1}


def board_for(gates: list[list[int]], inputs: int) -> list[str]:
    """Each gate lists its inputs, numbered from 1; a negative number is an inverted input."""
    grid = [["-"] * (SIDE * inputs + 1) for _ in range(SIDE * len(gates) + 1)]
    for g, gate in enumerate(gates):
        for i in range(inputs):
            top, left = SIDE * g, SIDE * i
            for r, row in enumerate(TILE):
                grid[top + r][left : left + SIDE] = row
            role = "wants true" if i + 1 in gate else "wants false" if -(i + 1) in gate else "crossing"
            grid[top + EXIT_ROW[role]][left + EXIT_COLUMN] = "1"
            grid[-1][left + MIDDLE] = "."
        grid[SIDE * g + MIDDLE][0] = "*"
    return ["".join(row) for row in grid]


def satisfy(gates: list[list[int]], inputs: int) -> list[bool] | None:
    """Inputs that satisfy every gate, or None if there are none."""
    reply = sapper.consistency(board_for(gates, inputs), time_limit=30)
    if reply.consistent is None:
        raise TimeoutError("undecided")
    if reply.witness is None:
        return None
    mines = {(cell.row, cell.col) for cell in reply.witness}
    return [(0, SIDE * i + MIDDLE) in mines for i in range(inputs)]


if __name__ == "__main__":
    gates = [[1, 2], [-1, 3], [-2, 3], [-1, -3]]
    print("\n".join(board_for(gates, 3)))
    print("(a or b), (not a or c), (not b or c), (not a or not c):", satisfy(gates, 3))
    print("and also (a or not c):", satisfy([*gates, [1, -3]], 3))
