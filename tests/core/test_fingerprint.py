import re

from arena.bench import fingerprint
from arena.bench.fingerprint import SeededMatch


def test_the_matches_have_coaches_restarts_and_a_shoot_out():
    text = b"".join(fingerprint.record_commands()).decode()
    calls = set(re.findall(r"\(referee ([a-z_]+?)_[lr]\)", text))
    assert calls >= {"kick_off", "kick_in", "free_kick", "penalty_taken"}
    assert "_Coach: (say " in text
    assert "_Coach: (change_player_type " in text


def test_the_fingerprint_repeats_and_notices_a_change_of_tactics(monkeypatch):
    def compute_for(team):
        match = SeededMatch(team, "press", 1, {"server::half_time": "10"})
        monkeypatch.setattr(fingerprint, "MATCHES", [match])
        return fingerprint.compute_fingerprint()

    assert compute_for("handset") == compute_for("handset") != compute_for("wings")
