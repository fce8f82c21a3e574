import pytest

from sapper.cli.drawing import draw_conflict, percent
from sapper.schemas.common import Cell, Conflict


@pytest.mark.parametrize(
    ("chance", "exact", "estimated"),
    [
        (1e-300, "<1%", "~1"),
        (0.005, "<1%", "~1"),
        (0.07, "7%", "~7"),
        (0.994, "99%", "~99"),
        (1 - 1e-15, ">99", "~99"),
    ],
)
def test_an_undecided_cell_never_reads_as_proved(chance, exact, estimated):
    assert (percent(chance, True), percent(chance, False)) == (exact, estimated)


def test_a_wide_board_is_drawn_in_bands_that_fit():
    conflict = Conflict(clues=[Cell(row=0, col=29)], mined=[], uses_total=True, minimal=True)
    lines = draw_conflict(["." * 29 + "1"], conflict, 80).plain.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[0].split() + lines[3].split() == [str(col) for col in range(30)]
    assert lines[4].endswith("[1]")
    assert "mine total" in lines[-1]


def test_odd_rows_of_a_hex_board_are_shifted(sapper):
    lines = sapper("solve", "--topology", "hex", stdin="0-\n0-\n0-").out.splitlines()
    assert [line.rindex("0") for line in lines[1:4]] == [5, 7, 5]


def test_clues_above_nine_are_explained(sapper):
    out = sapper("solve", "--topology", "triangle", stdin=".....\n..A..\n.....").out
    assert "A" in out.splitlines()[2].split()
    assert "clues 10 to 12" in out
