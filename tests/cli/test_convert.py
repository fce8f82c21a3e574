import subprocess
import sys


def test_it_shows_how_a_board_was_read(sapper):
    status, out, _ = sapper("convert", stdin="3x2x1\n01H\n01H")
    assert status == 0
    assert {"Format: mine", "Mines: 1", "  01.", "  r0c2 + r1c2 = 1"} <= set(out.splitlines())


def test_its_text_can_be_piped_on(sapper):
    written = sapper("convert", "--legend", '{"x": "covered"}', "-m", 1, "--to", "mine", stdin="01x\n01x").out
    assert written == "3x2x1\n01H\n01H\n"
    assert "50% chance" in sapper("hint", stdin=written).out


def test_mbf_is_written_as_binary_and_known_by_its_extension(sapper, tmp_path):
    command = [sys.executable, "-m", "sapper", "convert", "--as-layout", "--to", "mbf"]
    file = tmp_path / "board.MBF"
    file.write_bytes(subprocess.check_output(command, input=b"..*\n...\n"))
    assert file.read_bytes() == bytes([3, 2, 0, 1, 2, 0])
    assert sapper("check", file, "--start", "0,0").status == 6
    assert "--start" in sapper("check", file).err
