"""The clients of `benchmarks.soak`. Each checks its replies against a truth that sapper had no part in."""

import json
import random
import secrets
import threading
import time
from collections import Counter

import httpx
import numpy as np

from benchmarks.boards import clues_of, deal, show
from tests import brute

BUSY = (429, 503)
PATIENCE = 120  # seconds that anything may stay refused or unfinished
KNOWN_POSITIONS = 300


class Wrong(Exception):
    pass


def expect(condition: object, fault: str) -> None:
    if not condition:
        raise Wrong(fault)


def known_position(rng: random.Random) -> tuple[dict, dict | None]:
    """A small position and its chances by brute force, or None where it is impossible."""
    rows, mines = brute.random_position(rng, lie=0.1)
    position = {"board": rows, "mines": mines, "engine": rng.choice(["auto"] * 9 + ["cpsat"])}
    return position | {"time_limit": 30}, brute.chances(rows, mines)


def check_chances(status: int, reply: dict, position: dict, chances: dict | None) -> None:
    if chances is None:
        expect(reply.get("type") == "impossible-position", f"{position} is impossible, but got {reply}")
        return
    expect(status == 200 and reply["exact"], f"{position} got {reply}")
    for (row, col), chance in chances.items():
        expect(abs(reply["probabilities"][row][col] - chance) < 1e-9, f"{position} got {reply}")


class Load:
    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        self.statuses: Counter[tuple[str, int]] = Counter()
        self.checked: Counter[str] = Counter()
        self.faults: list[str] = []
        self.over = threading.Event()
        self._lock = threading.Lock()
        rng = random.Random(0)
        self._known = [known_position(rng) for _ in range(KNOWN_POSITIONS)]

    def repeat(self, kind: str, seed: int) -> None:
        """Run the method of that name until the load is over. It returns how many answers it checked."""
        rng = random.Random(seed)
        while not self.over.is_set():
            try:
                checked = getattr(self, kind)(rng)
            except Exception as error:  # a dropped connection or a malformed reply is a fault too
                self.faults.append(f"{kind}: {error!r:.600}")
                self.over.wait(1)
            else:
                with self._lock:
                    self.checked[kind] += checked

    def single(self, rng: random.Random) -> int:
        position, chances = rng.choice(self._known)
        reply = self._ask("single", "POST", "/v1/probabilities", json=position)
        check_chances(reply.status_code, reply.json(), position, chances)
        return 1

    def hard(self, rng: random.Random) -> int:
        """Too wide for brute force, but whatever is proved must hold in the layout that was dealt."""
        opened = np.zeros((side := rng.choice([15, 21, 41, 101]), side), bool)
        opened[1::2, 1::2] = True
        mines = deal(side, side, side * side // 4, rng, ~opened)
        position = {"board": show(mines, opened), "mines": int(mines.sum()), "time_limit": 1}
        reply = self._ask("hard", "POST", "/v1/probabilities", json=position)
        expect(reply.status_code == 200, f"a lattice of side {side} got {reply.text}")
        chances = np.array(reply.json()["probabilities"], float)
        expect(not (chances == 1 - mines).any(), f"a false proof for {position}")
        return 1

    def batch(self, rng: random.Random) -> int:
        cases = rng.choices(self._known, k=rng.randint(1, 1000))
        return _check_lines(self._ask("batch", "POST", "/v1/batch", content=_lines(cases)), cases)

    def job(self, rng: random.Random) -> int:
        cases = rng.choices(self._known, k=rng.randint(1, 3000))
        once = {"Idempotency-Key": secrets.token_hex()}
        reply = self._ask("job", "POST", "/v1/jobs", content=_lines(cases), headers=once)
        expect(reply.status_code == 202, f"a job got {reply.text}")
        path, deadline = reply.headers["location"], time.monotonic() + PATIENCE
        while (job := reply.json()).get("state") != "done":
            expect(reply.is_success and time.monotonic() < deadline, f"a job is lost or stuck: {job}")
            time.sleep(0.25)
            reply = self._ask("job", "GET", path)
        return _check_lines(self._ask("job", "GET", f"{path}/results"), cases)

    def game(self, rng: random.Random) -> int:
        """Follow the hints. A safe one must not lose, and each clue shown must fit the layout."""
        size = {"rows": 9, "cols": 9, "mines": 10, "time_limit": 30}
        reply = self._ask("game", "POST", "/v1/games", json=size)
        moves = 0
        while (game := reply.raise_for_status().json())["state"] == "playing":
            position = {"board": game["board"], "mines": game["mines"], "time_limit": 30}
            hint = self._ask("game", "POST", "/v1/hint", json=position).raise_for_status().json()
            move, path = {"action": "probe", "cell": hint["move"]}, f"/v1/games/{game['id']}"
            reply = self._ask("game", "POST", f"{path}/moves", json=move)
            if reply.status_code == 409:  # a try that got 503 was stored after all, and ended the game
                reply = self._ask("game", "GET", path)
            expect(hint["kind"] == "guess" or reply.json().get("state") != "lost", f"{hint} lost {game}")
            moves += 1
            expect(moves <= size["rows"] * size["cols"], f"moves do not change {game}")
        clues = clues_of(np.array([list(row) for row in game["layout"]]) == "*")
        shown = brute.find(game["board"], "012345678")
        expect(all(int(game["board"][r][c]) == clues[r, c] for r, c in shown), f"false clues in {game}")
        return moves

    def scrape(self, rng: random.Random) -> int:
        expect("sapper_heavy_waiting" in self._ask("scrape", "GET", "/metrics").text, "no metrics")
        self.over.wait(2)
        return 1

    def _ask(self, kind: str, method: str, path: str, **options) -> httpx.Response:
        """Follows Retry-After, as any client should."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                reply = self.client.request(method, path, **options)
            except httpx.RemoteProtocolError:
                if not path.endswith("/results"):  # their download is cut short when Redis goes away
                    raise
                self._count(f"{kind}, cut short", 200)
                continue
            self._count(kind, reply.status_code)
            if reply.status_code not in BUSY:
                return reply
            time.sleep(int(reply.headers["retry-after"]))
        raise Wrong(f"{path} was refused for {PATIENCE} s")

    def _count(self, kind: str, status: int) -> None:
        with self._lock:
            self.statuses[kind, status] += 1


def _lines(cases: list) -> str:
    lines = ({"id": number, "op": "probabilities", "input": case[0]} for number, case in enumerate(cases))
    return "\n".join(map(json.dumps, lines))


def _check_lines(reply: httpx.Response, cases: list) -> int:
    results = [json.loads(line) for line in reply.raise_for_status().text.splitlines()]
    expect([result["id"] for result in results] == list(range(len(cases))), "lines are lost or out of order")
    for result, case in zip(results, cases, strict=True):
        check_chances(result["status"], result.get("output") or result["error"], *case)
    return len(cases)
