"""`formica analyze`, as a user runs it."""

import csv
import dataclasses
import json
import sys

import pytest

from arena.analysis.rcg import read_game
from arena.analysis.statistics import analyse, summarise_game
from arena.cli import main
from arena.series.models import MatchResult, TeamResult
from tests.analysis.synthetic_log import SyntheticLog, make_two_goal_log


@pytest.fixture
def analyze(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["formica", "analyze", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_info:
            main()
        output, run.stderr = capsys.readouterr()
        return exit_info.value.code or output

    return run


def test_json_has_each_game_of_a_directory(analyze, tmp_path):
    make_two_goal_log().save(tmp_path / "a.rcg")
    SyntheticLog().save(tmp_path / "b.rcg")
    first, second = json.loads(analyze(tmp_path, "--json", "--html", tmp_path / "r.html"))["games"]
    assert {"name": "Left_1", "goals": 1, "passes": 1}.items() <= first["left"].items()
    assert (first["finished"], second["finished"]) == (True, False)
    assert second["right"].keys() == first["left"].keys()
    assert "0:0 (truncated at 1)" in analyze(tmp_path)


def test_names_stay_text_in_the_terminal(analyze, tmp_path):
    output = analyze(make_two_goal_log(("[/bold]", "\x1b[2J")).save(tmp_path / "a.rcg"))
    assert "[/bold] 1:1 ?[2J" in output
    assert "\x1b[2J" not in output


def test_names_stay_text_in_a_spreadsheet(analyze, tmp_path):
    analyze(make_two_goal_log(("=SUM(1,2)", "-2+3")).save(tmp_path / "a.rcg"), "--tables", tmp_path)
    with (tmp_path / "goals.csv").open(newline="") as table:
        assert [row["team"] for row in csv.DictReader(table)] == ["'=SUM(1,2)", "'-2+3"]
    tables = json.loads((tmp_path / "tables.json").read_text())
    assert [row["name"] for row in tables["teams"]] == ["=SUM(1,2)", "-2+3"]


def test_a_table_with_no_rows_still_has_its_header(analyze, tmp_path):
    analyze(make_two_goal_log().save(tmp_path / "a.rcg"), "--tables", tmp_path / "full")
    analyze(SyntheticLog().save(tmp_path / "b.rcg"), "--tables", tmp_path / "empty")
    header = (tmp_path / "full/passes.csv").read_text().splitlines()[0]
    assert (tmp_path / "empty/passes.csv").read_text().splitlines() == [header]


def test_the_report_never_overwrites_a_log(analyze, tmp_path):
    log = make_two_goal_log().save(tmp_path / "a.rcg")
    assert "exists and is not a Formica report" in analyze("--html", log, log)
    assert log.read_text() == make_two_goal_log().to_text()


def test_errors_are_printed_in_one_line(analyze, tmp_path):
    assert analyze(tmp_path) == f"formica: {tmp_path}: holds no .rcg or .rcg.gz file"
    log = SyntheticLog().save(tmp_path / "a.rcg")
    assert analyze(log, "--tables", log).startswith(f"formica: {log}/passes.csv: cannot be")
    assert analyze(log, tmp_path / "absent.rcg").endswith("absent.rcg: No such file or directory")


def read_rows(path):
    with path.open(newline="") as table:
        return list(csv.DictReader(table))


def test_tables_mark_a_truncated_log(analyze, tmp_path):
    make_two_goal_log().save(tmp_path / "a.rcg")
    SyntheticLog().save(tmp_path / "b.rcg")
    analyze(tmp_path, "--tables", tmp_path)
    rows = read_rows(tmp_path / "teams.csv")
    assert [row["finished"] for row in rows] == ["True", "True", "False", "False"]
    assert rows[-1]["cycles"] == "1"
    assert json.loads((tmp_path / "tables.json").read_text())["teams"][-1]["finished"] is False
    assert "b.rcg: is truncated at cycle 1" in analyze.stderr


def test_unusable_logs_are_named_and_do_not_stop_a_directory(analyze, tmp_path):
    (tmp_path / "a\x1b.rcg").write_text("ULG6\n")
    (tmp_path / "b.rcg").write_text("ULG6\n(show x)\n")
    assert analyze(tmp_path) == "formica: none of the 2 logs is usable"
    make_two_goal_log().save(tmp_path / "c.rcg")
    report = json.loads(analyze(tmp_path, "--json"))
    assert [game["log"] for game in report["games"]] == [str(tmp_path / "c.rcg")]
    assert report["skipped"][1] == {"log": str(tmp_path / "b.rcg"), "error": "line 2 is damaged"}
    assert analyze.stderr.splitlines() == [
        f"formica: skipped {tmp_path}/a?.rcg: ends before the first frame of play",
        f"formica: skipped {tmp_path}/b.rcg: line 2 is damaged",
    ]


@pytest.mark.parametrize("name", ["passes.csv", "teams.csv", "tables.json", "page.html"])
def test_only_the_commands_own_outputs_are_replaced(analyze, tmp_path, name):
    log, directory = make_two_goal_log().save(tmp_path / "a.rcg"), tmp_path / "output"
    arguments = (log, "--tables", directory, "--html", directory / "page.html")
    assert analyze(*arguments) == analyze(*arguments)
    assert len(list(directory.iterdir())) == 7
    (directory / "goals.csv").unlink()
    (directory / name).write_text("length,outcome\n3,Success\n")
    assert f"{name}: exists and is not" in analyze(*arguments)
    assert (directory / name).read_text() == "length,outcome\n3,Success\n"
    assert not (directory / "goals.csv").exists()


@pytest.fixture
def series_directory(tmp_path):
    """A series of three valid matches, of which the first has a log, and one invalid attempt."""
    directory = tmp_path / "series"
    for name in ("0001", "0002", "0003", "spoiled/0002-1"):
        (directory / name).mkdir(parents=True)
    (directory / "series.json").write_text('{"format": 1}')
    SyntheticLog().save(directory / "spoiled/0002-1/match.rcg")
    log = make_two_goal_log(("Ants", "Bees")).save(directory / "0001/match.rcg")
    metrics = summarise_game(analyse(read_game(log)))["left"]
    del metrics["name"]
    for number in (1, 2, 3):
        team = TeamResult("Ants", number, statistics=metrics | {"goals": number})
        opponent = TeamResult("Bees", 1, statistics=metrics)
        result = MatchResult(number, number, None, number != 2, team, opponent, 1.0)
        fields = {"format": 1, "series": {}, **dataclasses.asdict(result)}
        (directory / f"{number:04}/result.json").write_text(json.dumps(fields))
    return directory


def test_a_series_gives_every_valid_match(analyze, series_directory, tmp_path):
    games = json.loads(analyze(tmp_path, "--json", "--tables", tmp_path))["games"]
    assert [(game["left"]["name"], game["left"]["goals"]) for game in games] == [
        ("Ants", 1),
        ("Bees", 1),
        ("Ants", 3),
    ]
    assert all(game.keys() == games[0].keys() for game in games)
    assert "2 of 3 matches have no log" in analyze.stderr
    rows = read_rows(tmp_path / "teams.csv")
    assert [row["has_events"] for row in rows] == ["True"] * 2 + ["False"] * 4
    assert [row["goals"] for row in rows] == ["1", "1", "1", "2", "3", "1"]


def test_a_series_needs_no_log(analyze, series_directory, tmp_path):
    (series_directory / "0001/match.rcg").unlink()
    assert "3:1" in analyze(series_directory, "--html", tmp_path / "page.html")
    assert "3:1" in (tmp_path / "page.html").read_text()


def test_a_damaged_result_does_not_stop_the_logs(analyze, series_directory):
    (series_directory / "0003/result.json").write_text("{")
    report = json.loads(analyze(series_directory, "--json"))
    assert len(report["games"]) == 1
    assert "0003/result.json" in report["skipped"][0]["error"]
