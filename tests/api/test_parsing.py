import json

import pytest

from sapper.api.parsing import FORM
from tests.api.test_routes import MINES, ONE_LAYOUT, problem

TEXT = "0000\r\n0000\r\n1211\r\n....\r\n"


def post(server, path, body, label=FORM):
    return server.client.post(f"/v1/{path}", content=body, headers={"content-type": label})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("body", "label"),
    [
        (TEXT, FORM),
        (TEXT, "text/plain; charset=utf-8"),
        ("0,0,0,0\n0,0,0,0\n1,2,1,1\n,,,\n", "text/csv"),
        (json.dumps(ONE_LAYOUT), FORM),
        (json.dumps(ONE_LAYOUT), "application/json"),
        (json.dumps([[0] * 4, [0] * 4, [1, 2, 1, 1], [None] * 4]), "application/json"),
    ],
)
def test_every_kind_of_body(server, body, label, encoding):
    reply = post(
        server, "deductions?mines=2&explain=true&time_limit=9.5", body.encode(encoding), label
    ).json()
    assert reply["mined"] == MINES
    assert reply["steps"]


def test_a_request_with_no_board_may_be_utf16(server):
    body = json.dumps({"rows": 5, "cols": 5, "mines": 1}).encode("utf-16")
    assert len(post(server, "layouts/generate", body).json()["layout"]) == 5


def test_a_legend_in_the_query(server):
    assert post(server, 'deductions?legend={"x":"covered"}', "1x\n").json()["mined"] == [{"row": 0, "col": 1}]


def test_binary_mbf(server):
    mbf = bytes([3, 2, 0, 1, 2, 0])
    assert post(server, "convert?format=mbf", mbf).json()["layout"] == ["..*", "..."]
    assert post(server, "layouts/check?format=mbf&start=0,0", mbf).json()["stuck"] == ["01.", "01."]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("hint?bombs=1", TEXT, 422, "bombs: unknown field"),
        ("hint?mines=", TEXT, 422, "mines"),
        ("hint?mines=two", TEXT, 422, "mines"),
        ("hint?mines=1&mines=2", TEXT, 422, "twice"),
        ("hint?mines=3", json.dumps(ONE_LAYOUT), 422, "twice"),
        ("hint?legend=x", TEXT, 422, "JSON object"),
        ('hint?legend={"x":"hidden"}', TEXT, 422, "legend.x: must be covered"),
        ("layouts/check?start=middle", "*.\n", 422, "ROW,COL"),
        ("layouts/check", "*.\n", 422, "start"),
        ("simulations?games=1", "{}", 422, "not in the query"),
        ("simulations", TEXT, 400, "JSON"),
        ("hint", "000000001211....", 422, "--data-binary"),
        ("hint", "." * 480, 422, "--data-binary"),
    ],
)
def test_faults_are_named(server, path, body, status, words):
    assert words in problem(post(server, path, body), status)["detail"]


def test_text_labelled_json_is_malformed(server):
    problem(post(server, "hint", TEXT, "application/json"), 400)
