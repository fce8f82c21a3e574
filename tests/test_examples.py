import random
from itertools import product

from examples import circuit


def holds(gates, values):
    return all(any(values[abs(wire) - 1] == (wire > 0) for wire in gate) for gate in gates)


def test_a_board_is_consistent_exactly_when_its_circuit_can_be_satisfied():
    rng, answers = random.Random(0), set()
    for _ in range(25):
        gates = [[rng.choice([-i, i]) for i in rng.sample(range(1, 5), 2)] for _ in range(rng.randint(4, 12))]
        values = circuit.satisfy(gates, 4)
        assert (values is not None) == any(holds(gates, trial) for trial in product([False, True], repeat=4))
        assert values is None or holds(gates, values)
        answers.add(values is None)
    assert answers == {True, False}
