import json

import pytest


def test_a_valid_puzzle_is_drawn_solved_and_graded(sapper):
    status, out, err = sapper("check")
    assert (status, err) == (0, "")
    assert "  3  *   .   *   ." in out
    assert "Valid: exactly one solution, from the clues alone.\nGrade: medium" in out


def test_two_solutions_are_drawn_where_they_differ(sapper):
    status, out, _ = sapper("check", stdin=".1.\n")
    assert status == 6
    assert sorted(out.splitlines()[1].split()[1:]) == ["1", "[a]", "[b]"]
    assert "more than one solution" in out


def test_no_solution_is_a_no_and_not_an_error(sapper):
    status, out, err = sapper("check", stdin=".3.\n")
    assert (status, err) == (6, "")
    assert "[3]" in out
    assert "no solution" in out


def test_json_keeps_the_exit_status(sapper):
    status, out, _ = sapper("check", "--json", "--mines", 3)
    assert status == 6
    assert json.loads(out)["conflict"]["uses_total"]


def test_running_out_of_time_is_neither_yes_nor_no(sapper):
    status, out, err = sapper("check", "--engine", "cpsat", "--time-limit", 1e-6, stdin="....\n.23.\n....\n")
    assert (status, out) == (4, "")
    assert "time ran out" in err


def test_an_option_must_agree_with_a_header(sapper):
    board = "# A title\n# mines: 1\n1..\n"
    assert "given the total of 1" in sapper("check", stdin=board).out
    assert "2 was given, but the board itself says 1" in sapper("check", "-m", 2, stdin=board).err


def test_a_layout_is_checked_from_its_start(sapper):
    status, out, _ = sapper("check", "--start", "0,0", stdin="...\n...\n..*\n")
    assert status == 0
    assert "Solvable with no guess." in out
    status, out, _ = sapper("check", "--start", "0,0", stdin="...*\n....\n")
    assert status == 6
    assert "  0 [0]  0   1   ." in out


@pytest.mark.parametrize(
    "options", [[], ["--start", "0,0"], ["--puzzle"], ["--puzzle", "--no-total", "--difficulty", "medium"]]
)
def test_what_is_generated_passes_the_check(sapper, options):
    command = ["generate", "--rows", 7, "--cols", 8, "--seed", 3, *options]
    made = sapper(*command)
    assert (made.status, made.err) == (0, "")
    checked = sapper("check", stdin=made.out)
    assert checked.status == 0
    assert checked.out.splitlines()[-1].replace("Grade", "# grade") in made.out
    assert ("# mines: 12" in made.out) == (options == ["--puzzle"])
    reply = json.loads(sapper(*command, "--json").out)
    assert made.out.splitlines()[-7:] == reply.get("board", reply.get("layout"))


@pytest.mark.parametrize(
    ("arguments", "stdin", "words"),
    [
        (["check"], "*.\n..\n", "--start"),
        (["check"], '{"layout": ["*."]}', "--start"),
        (["check"], "# mines: many\n1.\n", "mines"),
        (["check", "--start", "middle"], "*.\n", "ROW,COL"),
        (["check", "--start", "0,1", "-m", 1], "*.\n", "mines is for puzzles"),
        (["check", "--start", "5,5"], "*.\n", "start"),
        (["generate", "--puzzle", "--start", "0,0"], "", "--start"),
        (["generate", "--no-total"], "", "--puzzle"),
        (["generate", "--puzzle", "--rows", -1], "", "rows"),
        (["generate", "--puzzle", "-m", 101], "", "only 100 cells"),
    ],
)
def test_bad_input_is_named(sapper, arguments, stdin, words):
    status, out, err = sapper(*arguments, stdin=stdin)
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.parametrize("command", ["check", "generate"])
def test_an_absent_server_is_not_a_no(sapper, silent_port, command):
    assert sapper(command, "--url", f"http://127.0.0.1:{silent_port}").status == 5
