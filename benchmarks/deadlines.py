"""How far replies overshoot `time_limit`, as a client sees it: python -m benchmarks.deadlines [LIMIT ...]"""

import json
import sys
from collections import Counter
from collections.abc import Iterator

from benchmarks.boards import lattice
from benchmarks.clients import ROUTES, Client, Reply, spoiled
from sapper.schemas.positions import MAX_SAMPLED_CELLS, MAX_SAMPLES
from tests.server import running_server


def requests(limit: float) -> Iterator[tuple[str, str, dict]]:
    """A board's name, a route and a body."""
    huge, mines = lattice(255, 255)
    boards = {
        "hopeless": lattice(41, 41),
        "huge": (huge, mines),
        "impossible": (spoiled(huge), mines),
        "all-safe": lattice(256, 256, density=0),
    }
    for name, (board, mines) in boards.items():
        most = min(MAX_SAMPLES, MAX_SAMPLED_CELLS // (len(board) * len(board[0])))
        for route in ROUTES:
            for engine in ("auto", "cpsat"):
                fields = {"board": board, "mines": mines, "engine": engine, "time_limit": limit}
                yield name, route, fields | ({"count": most} if route == "samples" else {})


def honest(name: str, reply: Reply) -> bool:
    """Running out of time must not pass for an answer."""
    answer = json.loads(reply.body)
    if reply.status != 200:
        return name == "impossible" and answer["type"] == "impossible-position"
    answer = answer.get("hint", answer)
    if name == "all-safe" and answer.get("complete") and not answer["safe"]:
        return False
    return answer.get("consistent") in (None, name != "impossible")


def main(limits: list[float]) -> None:
    print(
        "| Limit, s | Allowed, ms | Worst overshoot, ms | Late | Dishonest | Statuses |\n" + "|---" * 6 + "|"
    )
    with running_server() as server:
        client = Client(server.port)
        for limit in limits:
            allowed, overshoots, statuses, dishonest = 100 * limit + 50, [], Counter(), 0
            for name, route, fields in requests(limit):
                reply = client.ask(f"/v1/{route}", fields)
                overshoots.append(over := 1000 * (reply.seconds - limit))
                statuses[reply.status] += 1
                dishonest += (lied := not honest(name, reply))
                if over > allowed or lied:
                    print(name, route, fields["engine"], f"{over:+.0f} ms", reply.body[:80], file=sys.stderr)
            late = sum(over > allowed for over in overshoots)
            cells = (limit, f"{allowed:.0f}", f"{max(overshoots):.0f}", late, dishonest, dict(statuses))
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main([float(limit) for limit in sys.argv[1:]] or [0.05, 0.5, 2])
