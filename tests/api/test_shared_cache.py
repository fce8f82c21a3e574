import numpy as np

from benchmarks.boards import lattice
from tests.server import running_server


def test_one_server_reuses_what_another_solved_in_mirror_image(redis_server):
    board, mines = lattice(17, 17)
    env = {"SAPPER_REDIS_URL": redis_server.url}
    with running_server(env) as first, running_server(env) as second:
        solved = first.post("probabilities", board=board, mines=mines, time_limit=30).json()
        mirrored = [row[::-1] for row in board]
        recalled = second.post("probabilities", board=mirrored, mines=mines, time_limit=30).json()
    assert solved["solver"]["cache_hits"] == 0
    assert recalled["solver"]["cache_hits"] > 0
    expected = np.fliplr(np.array(solved["probabilities"], float))
    np.testing.assert_allclose(np.array(recalled["probabilities"], float), expected, rtol=1e-9)
