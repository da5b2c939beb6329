import json
from pathlib import Path

import numpy as np
import pytest
from scipy.interpolate import griddata

from agents.player.loaders.delaunay import fill_triangulation
from agents.player.loaders.formation_file import fill_formation
from agents.player.loaders.helios_formation import (
    DIRECTORY_FILES,
    compute_typical_homes,
    fill_from_helios,
    infer_roles,
)
from agents.player.team import FORMATION_DIRECTORY, load_team
from agents.strategy.models.formation import Formation, Role, compute_home
from agents.strategy.models.triangulation import MAX_SAMPLES, Triangulation, interpolate_home
from arena.simulator.game import Game, Lineup
from arena.simulator.play import lineup
from learning.errors import InputError
from learning.records import allocate_record

CASES = Path(__file__).with_name("cases")
BALLS = [0j, *(complex(x, y) for x in (-54, 54) for y in (-36, 36))]
PLAYERS = [  # name, type, pair number, home for a ball on the centre spot, expected role
    ("Goalie", "G", 0, -50, Role.GOALIE),
    ("CenterBack", "DF", -1, -18 - 6j, Role.CENTRE_BACK),
    ("CenterBack", "DF", 2, -17 + 5j, Role.CENTRE_BACK),
    ("SideBack", "DF", -1, -15 - 18j, Role.FULL_BACK),
    ("SideBack", "DF", 4, -16 + 17j, Role.FULL_BACK),
    ("DefensiveHalf", "MF", 0, -5, Role.HOLDER),
    ("OffensiveHalf", "MF", -1, 1 - 11j, Role.MIDFIELDER),
    ("OffensiveHalf", "MF", 7, 1 + 11j, Role.MIDFIELDER),
    ("SideForward", "FW", -1, 14 - 22j, Role.WINGER),
    ("SideForward", "FW", 9, 14 + 22j, Role.WINGER),
    ("CenterForward", "FW", 0, 15, Role.STRIKER),
]
NAMES, TYPES, PAIRS, HOMES, ROLES = map(list, zip(*PLAYERS, strict=True))
KEYS = ["ball", *map(str, range(1, 12))]


def list_positions(ball):
    return [ball, *(home + 0.5 * ball for home in HOMES)]


def format_points(points, separator=" "):
    return separator.join(f"{point.real}{separator}{point.imag}" for point in points)


def format_json(names=NAMES, types=TYPES, balls=BALLS):
    points = [[{"x": p.real, "y": p.imag} for p in list_positions(ball)] for ball in balls]
    roles = [
        {"number": index + 1, "name": names[index], "type": types[index], "pair": PAIRS[index]}
        for index in range(11)
    ]
    data = [dict(zip(KEYS, row, strict=True)) for row in points]
    return json.dumps({"method": "DelaunayTriangulation", "role": roles, "data": data})


def format_version_1():
    roles = " ".join(f"{name} {pair}" for name, pair in zip(NAMES, PAIRS, strict=True))
    rows = [format_points(list_positions(ball)) for ball in BALLS]
    return "\n".join(["Formation DelaunayTriangulation 1", roles, *rows, "End"])


def format_sections(version):
    lines = ["# comment", f"Formation DelaunayTriangulation {version}", "// comment", "Begin Roles"]
    for unum, (name, role_type, pair, *_) in enumerate(PLAYERS, start=1):
        role = f"{name} {pair}" if version == 2 else f"{role_type} {name} {pair} marker x"
        lines.append(f"{unum} {role}")
    lines += ["End Roles", f"Begin Samples 2 {len(BALLS)}"]
    for index, ball in enumerate(BALLS):
        points = zip(KEYS, list_positions(ball), strict=True)
        lines.append(f"----- {index} -----")
        lines += [f"{key.title()} {format_points([point])}" for key, point in points]
    return "\n".join([*lines, "End Samples", "End"])


def format_csv():
    fields = {"RoleNumber": KEYS[1:], "RoleName": NAMES, "RoleType": TYPES, "SymmetryNumber": PAIRS}
    lines = [",".join(map(str, [key, *values])) for key, values in fields.items()]
    lines += ["Marker", "SetplayMarker", "SampleData", f"Size,{len(BALLS)}", "idx,ballX,ballY"]
    lines += [f"{i},{format_points(list_positions(ball), ',')}" for i, ball in enumerate(BALLS)]
    return "\n".join(["Method,DelaunayTriangulation", *lines])


def format_static_text():
    lines = [f"{i + 1} {NAMES[i]} {format_points([HOMES[i]])}" for i in range(11)]
    return "\n".join(["Formation Static", *lines])


def format_static_csv():
    return f"Method,Static\nRoleName,{','.join(NAMES)}\nPosition,{format_points(HOMES, ',')}"


def load_text(directory, text, encoding="utf-8"):
    path = directory / "formation.conf"
    path.write_text(text, encoding=encoding)
    formation = allocate_record(Formation)
    fill_from_helios(formation, path)
    return formation


def load_case(name):
    return load_team(CASES / f"{name}.yaml").config.formations[0]


def list_homes(formation, ball, attack_weight=1.0):
    return [compute_home(formation, slot, ball, attack_weight) for slot in range(11)]


def list_roles(formation):
    return [slot.role for slot in formation.slots]


def interpolate_all(positions, balls):
    triangulation = allocate_record(Triangulation)
    fill_triangulation(triangulation, positions)
    return np.array([interpolate_home(triangulation, 11, ball) for ball in balls])


def draw_points(rng, shape):
    return (rng.uniform(-54, 54, shape) + 1j * rng.uniform(-36, 36, shape)).round(2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [format_json(), format_version_1(), format_sections(2), format_sections(3), format_csv()],
    ids=["json", "version_1", "version_2", "version_3", "csv"],
)
def test_every_format_gives_the_roles_and_homes(tmp_path, text, encoding):
    formation = load_text(tmp_path, text.replace("\n", "\r\n"), encoding)
    assert list_roles(formation) == ROLES
    assert list_homes(formation, 13 - 21j) == pytest.approx(list_positions(13 - 21j)[1:])
    assert all(slot.kick_off.real < 0 for slot in formation.slots)


@pytest.mark.parametrize("text", [format_static_text(), format_static_csv()], ids=["text", "csv"])
def test_static_homes_do_not_depend_on_the_ball(tmp_path, text):
    assert list_homes(load_text(tmp_path, text), 30 - 9j) == pytest.approx(HOMES)


def test_json_roles_may_be_in_any_order_and_have_float_numbers(tmp_path):
    document = json.loads(format_json(), parse_int=float)
    document["role"].reverse()
    assert list_roles(load_text(tmp_path, json.dumps(document))) == ROLES


def test_a_directory_gives_attack_defence_and_kick_off(tmp_path):
    texts = [format_json(), format_json(balls=[-20]), format_json(balls=[-60])]
    for name, text in zip(DIRECTORY_FILES, texts, strict=True):
        (tmp_path / name).write_text(text)
    (tmp_path / "team.yaml").write_text("format: 1\nformation: .\n")
    formation = load_team(tmp_path / "team.yaml").config.formations[0]
    homes = [compute_home(formation, 10, 8j, attack_weight) for attack_weight in (1.0, 0.5, 0.0)]
    assert homes == pytest.approx([15 + 4j, 10 + 2j, 5])
    assert formation.slots[10].kick_off == -15


@pytest.mark.parametrize("sample_count", [3, 20, MAX_SAMPLES])
def test_homes_equal_scipy_inside_the_hull_and_the_nearest_sample_outside(sample_count):
    rng = np.random.default_rng(sample_count)
    positions, balls = draw_points(rng, (sample_count, 12)), draw_points(rng, 1000)
    data = (positions[:, 0].real, positions[:, 0].imag), positions[:, 11], (balls.real, balls.imag)
    linear = griddata(*data)
    expected = np.where(np.isnan(linear), griddata(*data, method="nearest"), linear)
    assert interpolate_all(positions, balls) == pytest.approx(expected)


def test_cocircular_and_collinear_samples_cover_their_hull():
    grid = np.add.outer(np.arange(-50, 51, 10), 1j * np.arange(-30, 31, 10)).ravel()
    rng = np.random.default_rng(0)
    positions = np.outer(rng.permutation(grid), [1, *[0.5] * 11])
    balls = np.append(0.8 * draw_points(rng, 300), grid)
    assert interpolate_all(positions, balls) == pytest.approx(0.5 * balls)


def test_samples_on_one_line_give_the_nearest_sample():
    positions = np.outer([-10, 0j, 10], np.ones(12))
    assert interpolate_all(positions, [8 + 3j, -1j]) == pytest.approx([10, 0])


def test_a_triangle_may_have_a_distant_vertex():
    assert compute_home(load_case("far_corner"), 10, 0j, 1.0) == pytest.approx(5j)


def test_unknown_names_take_their_line_from_the_type():
    roles = list_roles(load_case("roles"))
    assert (roles[1], roles[10]) == (Role.CENTRE_BACK, Role.STRIKER)
    assert {roles[5], roles[6]} <= {Role.HOLDER, Role.MIDFIELDER}


@pytest.mark.parametrize("name", ["roles", "old_text"])
def test_a_case_plays(name):
    assert compute_home(load_case(name), 10, 0j, 1.0) == pytest.approx(5j)
    game = Game(lineup(load_team(CASES / f"{name}.yaml")), Lineup(), seed=1)
    game.run(1000)
    assert game.match.teams[0].goals > 0


@pytest.mark.parametrize("types", [TYPES, ["MF"] * 11, ["Unknown"] * 11, ["G", *["MF"] * 10]])
def test_roles_are_inferred_from_positions(tmp_path, types):
    assert list_roles(load_text(tmp_path, format_json(["Player"] * 11, types))) == ROLES


def test_a_known_name_overrides_the_position(tmp_path):
    formation = load_text(tmp_path, format_json([*["Player"] * 10, "side_half"]))
    assert list_roles(formation) == [*ROLES[:10], Role.MIDFIELDER]


@pytest.mark.parametrize("name", ["4-3-3", "4-4-2"])
def test_inference_recovers_the_roles_of_a_shipped_formation(name):
    formation = allocate_record(Formation)
    fill_formation(formation, FORMATION_DIRECTORY / f"{name}.yaml")
    homes = compute_typical_homes(formation)
    assert infer_roles(["Player"] * 10, [""] * 10, homes) == list_roles(formation)[1:]


MALFORMED = {
    "expected JSON": "",
    "not 'UvA'": "Formation UvA",
    "version 1, 2 or 3": "Formation DelaunayTriangulation 4",
    "'Begin Roles', but the file ends": "Formation DelaunayTriangulation 2",
    "line 19: expected 'Ball' and 2 values": format_sections(2).replace("Ball 0.0 0.0", "Ball 0"),
    "declares 6 samples, but has 5": format_sections(3).replace("Samples 2 5", "Samples 2 6"),
    "sample 0: expected 24 numbers": format_csv().replace("\n0,0.0,", "\n0,"),
    "must be the Goalie": format_json(NAMES[::-1]),
    "each number from 1 to 11 once": format_json().replace('"number": 3', '"number": 2'),
    "sample 0: position 'ball': expected a number": format_json().replace("0.0", "NaN", 1),
    "from -300 to 300": format_json(balls=[400]),
    "samples 1 and 5 have the same ball": format_json(balls=[*BALLS, BALLS[1]]),
    "from 1 to 128 samples": format_json(balls=range(129)),
    "'data' is missing": format_json().replace("data", "date"),
    "not a valid librcsc formation": format_json()[:-9],
    "larger than the limit": " " * 1_000_001,
}


@pytest.mark.parametrize("cause", MALFORMED)
def test_an_error_names_the_file_and_the_cause(tmp_path, cause):
    with pytest.raises(InputError, match=rf"^\S+formation.conf: .*{cause}.*\Z"):
        load_text(tmp_path, MALFORMED[cause])
