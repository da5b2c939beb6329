"""The logs here are excerpts from matches that rcssserver 19 recorded."""

import codecs
import gzip
import json
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.game.pitch import LEFT, RIGHT
from arena.analysis import game_log_builder, log_stream
from arena.analysis.rcg import read_game
from arena.analysis.rcl import parse_commands, parse_referee_calls
from arena.analysis.statistics import analyse, summarise_game
from learning.errors import InputError

LOGS = Path(__file__).with_name("logs")
# The scores and shoot-outs in the names that the server gave these logs.
RESULTS = {
    "version4": (0, 0, None),
    "version5": (0, 0, None),
    "version6": (0, 0, {LEFT: 4, RIGHT: 5}),
    "json": (0, 1, None),
}
PLAYER = re.compile(r"\(\([lr] \d+\) ([^(]*)\(v h (\S+)\).*?\(s (\S+).*?\(c ([^)]*)")


def read_fixture(name):
    return gzip.decompress((LOGS / f"{name}.rcg.gz").read_bytes())


def read_bytes(data, directory):
    (directory / "game.rcg").write_bytes(data)
    return read_game(directory / "game.rcg")


def list_shows(name):
    return [line for line in read_fixture(name).decode().splitlines() if line.startswith("(show")]


@pytest.mark.parametrize("name", RESULTS)
def test_names_and_scores_are_the_servers(name):
    game = read_game(f"{LOGS}/{name}.rcg.gz")
    assert game.names == {LEFT: "Left_Team_1", RIGHT: "Right_2"}
    assert (game.get_goals(LEFT)[-1], game.get_goals(RIGHT)[-1], game.penalties) == RESULTS[name]
    assert game.finished


@pytest.mark.parametrize("name", ["version4", "version5", "version6", "goal"])
def test_players_agree_with_a_plain_reading_of_the_text(name):
    frames = read_game(LOGS / f"{name}.rcg.gz").frames
    for frame, show in zip(frames, list_shows(name), strict=True):
        for player, fields in zip(frame.players, PLAYER.findall(show), strict=True):
            numbers, view, stamina, counts = fields
            _, state, x, y, _, _, body, neck, *_ = numbers.split()
            rest = map(float, (body, neck, view, stamina, counts.split()[8]))
            assert player.item() == pytest.approx((int(state, 16), float(x) + float(y) * 1j, *rest))


def test_players_agree_with_the_json_document():
    logged = [entry["show"] for entry in json.loads(read_fixture("json")) if "show" in entry]
    frames = read_game(LOGS / "json.rcg.gz").frames
    for field in ("state", "body", "neck", "stamina"):
        expected = [[player[field] for player in show["players"]] for show in logged]
        assert frames["players"][field].tolist() == expected
    assert frames["ball_pos"].real.tolist() == [show["ball"]["x"] for show in logged]


def test_kicks_agree_with_the_servers_own_counters():
    counters = [[int(p[3].split()[0]) for p in PLAYER.findall(show)] for show in list_shows("goal")]
    steps, player_indexes = np.nonzero(np.diff(counters, axis=0))
    analysis = analyse(read_game(LOGS / "goal.rcg.gz"))
    kicks = [(touch.frame, touch.unum) for touch in analysis.touches if touch.command == "kick"]
    assert kicks == list(zip(steps + 1, player_indexes % 11 + 1, strict=True))
    assert [(goal.time, goal.side, goal.scorer) for goal in analysis.goals] == [(150, RIGHT, 11)]


@pytest.mark.parametrize("name", ["version6", "json"])
@pytest.mark.parametrize(
    "transform",
    [
        lambda data: data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: codecs.BOM_UTF8 + data,
        lambda data: data.rstrip(),
        lambda data: gzip.compress(data[:9000]) + gzip.compress(data[9000:]),
    ],
    ids=["plain", "crlf", "bom", "no-last-newline", "two-gzip-members"],
)
def test_a_log_reads_the_same_however_it_was_saved(tmp_path, name, transform):
    frames = read_bytes(transform(read_fixture(name)), tmp_path).frames
    assert np.array_equal(frames, read_game(LOGS / f"{name}.rcg.gz").frames)


@pytest.mark.parametrize("indent", [None, 8])
def test_json_may_be_indented_or_on_one_line(tmp_path, indent):
    indented = json.dumps(json.loads(read_fixture("json")), indent=indent).encode()
    assert np.array_equal(
        read_bytes(indented, tmp_path).frames, read_game(LOGS / "json.rcg.gz").frames
    )


@pytest.mark.parametrize(("name", "frame_count"), [("v17", 1), ("v18", 1), ("newline", 2)])
def test_json_of_each_server_release_is_read(name, frame_count):
    game = read_game(LOGS / f"json_{name}.rcg")
    assert game.names == {LEFT: "Reds", RIGHT: "Blues"}
    assert (game.get_goals(LEFT)[-1], game.get_goals(RIGHT)[-1], len(game.frames)) == (
        1,
        0,
        frame_count,
    )


def convert_to_typed_entry(entry):
    """Return an entry of rcssserver 19 as the serializers of 17.0.0 to 18.1.3 write it."""
    ((kind, body),) = entry.items()
    match kind:
        case "version" | "timestamp":
            return {"type": "header", kind: body}
        case "server_param" | "player_param" | "player_type":
            return {"type": kind, "params": body}
        case "team":
            body["teams"] = [{"side": side, **body.pop(side)} for side in "lr"]
        case "show":
            for player in body["players"]:
                player["count"] = {key: player.pop(key) for key in ("kick", "dash", "tackle")}
    return {"type": kind, **body}


@pytest.mark.parametrize("first_line", [b"ULG6\n", b"JSON\n"])
def test_json_of_releases_17_and_18_gives_the_same_game(tmp_path, first_line):
    data = read_fixture("json").replace(b'"ball_decay":0.94', b'"ball_decay":0.9')
    data = data.replace(b'"tackle":0', b'"tackle":2')
    data = data.replace(b'"score":1', b'"score":1,"pen_score":3,"pen_miss":1')
    expected = read_bytes(data, tmp_path)
    data = first_line + json.dumps([*map(convert_to_typed_entry, json.loads(data))]).encode()
    game = read_bytes(data, tmp_path)
    assert np.array_equal(game.frames, expected.frames)
    assert game.frames["players"]["tackles"].max() == 2
    assert (game.ball_decay, game.penalties) == (0.9, {LEFT: 0, RIGHT: 3})
    assert not read_bytes(data[: len(data) * 3 // 4], tmp_path).finished
    with pytest.raises(InputError, match="line 2 is damaged"):
        read_bytes(data.replace(b'"ball":', b'"ball"', 1), tmp_path)


@pytest.mark.parametrize("name", ["version5", "json"])
@pytest.mark.parametrize("encode", [bytes, gzip.compress])
@settings(max_examples=15, deadline=None, derandomize=True)
@given(fraction=st.floats(0.7, 0.95))
def test_a_log_when_truncated_gives_its_complete_frames(tmp_path_factory, name, encode, fraction):
    expected, data = read_game(LOGS / f"{name}.rcg.gz").frames, encode(read_fixture(name))
    frames = read_bytes(data[: int(fraction * len(data))], tmp_path_factory.getbasetemp()).frames
    assert 0 < len(frames) < len(expected)
    assert np.array_equal(frames["players"], expected["players"][: len(frames)])


@pytest.mark.parametrize("name", ["version5", "json"])
@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    fraction=st.floats(0, 1), noise=st.sampled_from([b"", b"(", b")", b'"', b"e99", b"\0", b"-"])
)
def test_a_damaged_log_is_read_or_refused_but_never_crashes(
    tmp_path_factory, name, fraction, noise
):
    data = read_fixture(name)
    offset = int(fraction * len(data))
    try:
        game = read_bytes(
            data[:offset] + noise + data[offset + 1 :], tmp_path_factory.getbasetemp()
        )
    except InputError as error:
        assert re.search("is damaged|is not an rcssserver game log", str(error))
    else:
        assert json.dumps(summarise_game(analyse(game)), allow_nan=False)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"name,goals\nFormica,3\n", "is not an rcssserver game log"),
        (b'[{"name": "Formica"}]', "is not an rcssserver game log"),
        (b"ULG\x03\x00\x08", "binary log of version 2 or 3"),
        (b"0,12\tRecv Formica_1: (turn 0)\n", "is a command log"),
        (b"ULG6\n(playmode 0 kick_off_l)\n", "ends before the first frame"),
        (b"ULG6\n(playmode 0 tea_time)\n", "line 2 is damaged"),
        (b"ULG6\n(show 1 ((b) 0 0 0 0) ((l 12) 0 0x1 0 0 0 0 0 0))\n", "line 2 is damaged"),
        (b'[{"version": "19"},\n{"show": {"time": 1}}]', "line 2 is damaged"),
        (b"\x1f\x8b\x08\x00" + bytes(range(200)), "gzip data is damaged"),
    ],
)
def test_an_invalid_file_is_refused_with_its_name_and_the_cause(tmp_path, data, cause):
    with pytest.raises(InputError, match=rf"game\.rcg: .*{cause}"):
        read_bytes(data, tmp_path)


def test_team_names_are_sanitised_and_bounded(tmp_path):
    assert (
        read_bytes(read_fixture("json").replace(b"Right_2", rb"\ud800"), tmp_path).names[RIGHT]
        == "?"
    )
    with pytest.raises(InputError, match="team name of more than"):
        read_bytes(read_fixture("version5").replace(b"Right_2", b"x" * 101), tmp_path)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_game(tmp_path / "absent.rcg")


@pytest.mark.parametrize("encode", [bytes, gzip.compress])
def test_an_oversized_log_is_refused(tmp_path, monkeypatch, encode):
    monkeypatch.setattr(log_stream, "MAX_LOG_BYTES", 1_000_000)
    with pytest.raises(InputError, match="larger than the limit"):
        read_bytes(encode(b"ULG6\n" + (b" " * 999 + b"\n") * 2000), tmp_path)


JSON_START = b'[{"version":"19.0.0"},\n'


@pytest.mark.parametrize(
    ("head", "unit", "count", "tail", "cause"),
    [
        (JSON_START + b'{"msg":[', b"{},", 10_000_000, b"{}]}]", "line 2 .*limit of 200000 char"),
        (JSON_START + b'{"msg":[', b"{},", 80_000, b"{}]}]", "line 2 .*limit of 200000 char"),
        (JSON_START + b'{"msg":"', b"x", 30_000_000, b'"}]', "line 2 .*limit of 200000 char"),
        (JSON_START + b'{"msg":', b"[", 30_000_000, b"", "line 2 .*limit of"),
        (JSON_START + b'{"msg":' + b"[" * 64, b"]", 64, b"}]", "line 2 .*deeper than the limit"),
        (JSON_START, b"\n", 30_000_000, b"{}", "ends before the first frame"),
        (JSON_START, b"{},", 500_000, b"", "limit of 500000 entries"),
        (b"ULG6\n(msg ", b"(", 30_000_000, b"\n", "line 2 is longer than the limit"),
        (b"ULG6\n", b"(msg " + b"x" * 9999 + b")\n", 3000, b"", "ends before the first frame"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_memory_is_bounded_whatever_a_frameless_log_expands_to(
    tmp_path, monkeypatch, head, unit, count, tail, cause
):
    data = gzip.compress(head + unit * count + tail, compresslevel=1)
    monkeypatch.setattr(game_log_builder, "MAX_FRAMES", 10)  # tracemalloc counts untouched pages
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            read_bytes(data, tmp_path)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 20_000_000


def test_a_damaged_json_entry_is_located_past_the_first_buffer(tmp_path):
    lines = read_fixture("json").splitlines(keepends=True)
    data = b"".join([*lines[:-6], b"\n" * 500_000, b"{oops},\n", *lines[-6:]])
    with pytest.raises(InputError, match=f"line {len(lines) - 6 + 500_001} is damaged$"):
        read_bytes(data, tmp_path)


def test_too_many_frames_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(game_log_builder, "MAX_FRAMES", 5)
    with pytest.raises(InputError, match="limit of 5 frames"):
        read_bytes(read_fixture("version5"), tmp_path)


def test_a_command_log_gives_commands_and_referee_calls():
    text = "0,3\tRecv A_b_7: (say x: y)\n0,3\t(referee kick_off_l)\n12,0\tRecv Coach: (done)\n"
    assert list(parse_commands(text)) == [
        ((0, 3), "A_b_7", "(say x: y)"),
        ((12, 0), "Coach", "(done)"),
    ]
    assert list(parse_referee_calls(text)) == [((0, 3), "kick_off_l")]


@pytest.mark.parametrize("name", ["version4", "version6", "json"])
def test_dynamics_and_player_types_are_read_on_request(name):
    game, text = read_game(LOGS / f"{name}.rcg.gz", keep_dynamics=True), read_fixture(name).decode()
    decays = re.findall(r'player_type.*?player_decay[ ":]+([\d.]+)', text)
    assert game.params[0].types["player_decay"].tolist() == list(map(float, decays))
    assert game.dynamics["type_id"].max() > 0 and game.dynamics["vel"].any()
    assert read_game(LOGS / f"{name}.rcg.gz").dynamics is None


@pytest.mark.parametrize("value", [b"0", b"nan", b"fast"])
def test_an_impossible_player_type_is_refused(tmp_path, value):
    data = read_fixture("version6").replace(b"(effort_max 1)", b"(effort_max %s)" % value)
    (tmp_path / "game.rcg").write_bytes(data)
    with pytest.raises(InputError, match="line 4 is damaged"):
        read_game(tmp_path / "game.rcg", keep_dynamics=True)
