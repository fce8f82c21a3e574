import random

import numpy as np

from tests.server import running_server


def lattice(side, seed):
    """Clues on every second row and column: one wide component, dear enough to be cached."""
    rng = random.Random(seed)
    clues = [(row, col) for row in range(1, side, 2) for col in range(1, side, 2)]
    mines = np.array(
        [[rng.random() < 0.35 and (row, col) not in clues for col in range(side)] for row in range(side)]
    )
    board = np.full((side, side), ".")
    for row, col in clues:
        board[row, col] = str(mines[row - 1 : row + 2, col - 1 : col + 2].sum())
    return ["".join(row) for row in board], int(mines.sum())


def test_one_server_reuses_what_another_solved_in_mirror_image(redis_server):
    board, mines = lattice(13, seed=1)
    env = {"SAPPER_REDIS_URL": redis_server.url}
    with running_server(env) as first, running_server(env) as second:
        solved = first.post("probabilities", board=board, mines=mines, time_limit=30).json()
        mirrored = [row[::-1] for row in board]
        recalled = second.post("probabilities", board=mirrored, mines=mines, time_limit=30).json()
    assert solved["solver"]["cache_hits"] == 0
    assert recalled["solver"]["cache_hits"] > 0
    expected = np.fliplr(np.array(solved["probabilities"], float))
    np.testing.assert_allclose(np.array(recalled["probabilities"], float), expected, rtol=1e-9)
