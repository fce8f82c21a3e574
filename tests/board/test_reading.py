import pytest

from sapper.board.reading import read_position
from sapper.errors import BoardTooLarge, InvalidInput


@pytest.mark.parametrize(
    "board",
    [["1.F", "*-0"], "1?F\r\n*-0\r\n", [[1, None, "F"], ["*", "-", "0"]], [["1", ".", "F"], ["*", "-", "0"]]],
)
def test_the_three_shapes_read_alike(board):
    assert read_position(board).lines() == ["1.F", "*-0"]


@pytest.mark.parametrize(
    ("board", "detail"),
    [
        (["...", ".."], "row 1 has 2 cells, but row 0 has 3"),
        (["..", ".x"], "'x' at row 1, column 1"),
        ([[0, True]], "row 0, column 1"),
        ([[0, float("nan")]], "nan at row 0, column 1"),
        ([[[[0]]]], "row 0, column 0"),
        ([5], "row 0 must be"),
        ({"a": 1}, "must be a list"),
        ([], "no cells"),
        ([""], "no cells"),
    ],
)
def test_a_fault_is_named_with_its_place(board, detail):
    with pytest.raises(InvalidInput, match=detail):
        read_position(board)


@pytest.mark.parametrize("board", [["."] * 257, ["." * 257], [[None] * 257]])
def test_the_size_limit(board):
    with pytest.raises(BoardTooLarge, match="limit is 256"):
        read_position(board)
