"""What a move costs beyond an empty route, with no Redis: python -m benchmarks.moves [GAMES]

Expert games are played by hints, one request at a time. Each move is followed by a request to /healthz.
"""

import json
import sys

import numpy as np

from benchmarks.clients import Client
from tests.server import running_server


def time_game(client: Client, mode: str, seed: int) -> list[tuple[float, float]]:
    """The seconds of each move, and of the empty request after it."""
    game, times = json.loads(client.ask("/v1/games", {"mode": mode, "seed": seed}).body), []
    while game["state"] == "playing":
        hint = json.loads(client.ask("/v1/hint", {"board": game["board"], "mines": game["mines"]}).body)
        moved = client.ask(f"/v1/games/{game['id']}/moves", {"action": "probe", "cell": hint["move"]})
        times.append((moved.seconds, client.ask("/healthz").seconds))
        game = json.loads(moved.body)
    return times


def main() -> None:
    games = int(sys.argv[1]) if sys.argv[1:] else 30
    with running_server() as server:
        client = Client(server.port)
        for mode in "classic", "no-guess", "fair":
            times = [pair for seed in range(games) for pair in time_game(client, mode, seed)]
            moves, empties = np.transpose(times) * 1000
            print(
                f"{mode:9}{len(moves):6} moves: median {np.median(moves):.2f} ms against "
                f"{np.median(empties):.2f}; a mean of {np.mean(moves - empties):.2f} ms more (target under 1)"
            )


if __name__ == "__main__":
    main()
