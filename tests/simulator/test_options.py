import pytest

from arena.simulator.options import CONFIG_DIRECTORY, MAX_INCLUDE_DEPTH, read_options, unquote_value
from arena.simulator.settings import SimulatorSettings
from learning.errors import InputError


@pytest.mark.parametrize(
    "path", sorted(CONFIG_DIRECTORY.glob("*.conf")), ids=lambda path: path.stem
)
def test_every_shipped_configuration_is_accepted(path):
    options = read_options([f"include={path.stem}"])
    assert options and SimulatorSettings(options).server_options.host == "127.0.0.1"


def test_files_may_have_a_bom_crlf_and_comments_and_the_last_value_wins(tmp_path):
    (tmp_path / "inner.conf").write_text("server::ball_rand=0 player::subs_max=5")
    text = (
        "\ufeff/* server::half_time\r\n is in seconds */\r\nserver::half_time = 10  # short\r\n"
        "// a note\r\nserver::version = \"19.0.0\"\r\nserver::game_log_dir='a #b//c'\r\n"
        "include=inner.conf\r\nserver::synch_mode=on"
    )
    (tmp_path / "my.conf").write_text(text, encoding="utf-8", newline="")
    settings = SimulatorSettings(
        read_options([f"include='{tmp_path}/my.conf'", "server::half_time=20"])
    )
    server = settings.params.server
    assert (server.half_time, server.ball_rand, server.subs_max) == (20, 0, 5)
    assert server.synch_mode and settings.server_options.game_log_dir == "a #b//c"


@pytest.mark.parametrize(
    ("argument", "expected_message"),
    [
        ("server::halftime=3", "unknown option server::halftime; did you mean 'server::half_time'"),
        ("server::wind_force=3", "server::wind_force=3: the embedded server supports only '0'"),
        ("server::keepaway=true", "server::keepaway=true: .* only"),
        ("server::game_log_version=-1", "expected 5 to 6"),
        ("server::say_msg_size=512", "expected 0 to 128"),
        ("server::half_time=1.5", "expected a whole number"),
        ("server::ball_rand=nan", "out of range"),
        ("server::ball_rand=-1", "must not be negative"),
        ("server::stamina_max=0", "must be above 0"),
        ("server::synch_mode=yes", "expected true or false"),
        ("server::game_log_compression=10", "expected 0 to 9"),
        ("server::fixed_teamname_l='a b'", "expected 1 to 15 letters"),
        ("server::fixed_teamname_l=A server::fixed_teamname_r=A", "both 'A'"),
        ("server::team_l_start=./start.sh -t A", "quote a value with spaces"),
        ("half_time=3", "expected server::name=value"),
        ("include=nowhere", "no server configuration 'nowhere'.*league"),
    ],
)
def test_a_refusal_names_the_option(argument, expected_message):
    with pytest.raises(InputError, match=expected_message):
        SimulatorSettings(read_options([argument]))


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b"include=bad.conf", "include itself"),
        (b"/* a\nb */\nserver::half_time", "line 3"),
        ("server::half_time=3".encode("utf-16"), "UTF-16"),
        (b"#" * 1_000_001, "larger than the limit"),
        (b"/* short\nserver::half_time=10\nserver::stamina_max=7000\n", "line 1: unclosed comment"),
        (b"server::half_time=10/* short\nserver::stamina_max=7000", "line 1: unclosed comment"),
        (b"server::half_time=10\nserver::game_log_dir='logs\n", "line 2: unclosed quote"),
        (b"server::game_log_dir=\nserver::half_time = 10", "line 1: expected server::name=value"),
        (b"server::game_log_dir=\nserver::half_time=10", "line 1: expected server::name=value"),
        (b"server::game_log_dir=caf\xe9", "game_log_dir: value is not UTF-8"),
        (b"include=league\n" * 101, "more includes than the limit of 100"),
        (b"#" * 600_000 + b"\ninclude=bad.conf", "with its includes is larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, expected_message):
    (tmp_path / "bad.conf").write_bytes(content)
    with pytest.raises(InputError, match=expected_message):
        read_options([f"include='{tmp_path}/bad.conf'"])


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["server::a=logs#1"], "logs#1"),
        (["server::a=10#short"], "10"),
        (["server::a=on// note"], "on"),
        (["server::a /* note */ =\n # note\n 10"], "10"),
        (["server::a=logs/*/x"], "logs/*/x"),
        ([r"server::a='echo \'b\' \"c\"'"], "echo 'b' \\\"c\\\""),
        (["server::a='start.sh\n-t A'"], "start.sh -t A"),
        (["server::a", "=", "start.sh -t 'A'"], "start.sh -t 'A'"),
        (['server::a="start.sh', "-t", 'A"'], "start.sh -t A"),
    ],
)
def test_values_follow_the_grammar_of_rcssserver(arguments, expected):
    options = read_options([*arguments, "server::b=1"])
    assert (unquote_value(options["server::a"]), options["server::b"]) == (expected, "1")


def test_include_depth_is_limited(tmp_path):
    (tmp_path / "0.conf").write_text("server::half_time=7")
    for depth in range(1, MAX_INCLUDE_DEPTH + 1):
        (tmp_path / f"{depth}.conf").write_text(f"include={depth - 1}.conf")
    options = read_options([f"include='{tmp_path}/{MAX_INCLUDE_DEPTH - 1}.conf'"])
    assert options == {"server::half_time": "7"}
    with pytest.raises(InputError, match="nested deeper than the limit"):
        read_options([f"include='{tmp_path}/{MAX_INCLUDE_DEPTH}.conf'"])
