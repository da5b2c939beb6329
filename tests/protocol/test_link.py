import pytest

from agents.protocol import link
from agents.protocol.link import Address, Link
from learning.errors import InputError
from tests.protocol.mock_server import MockConnection


@pytest.fixture
def agent_link(server):
    new_link = Link(Address("127.0.0.1", server.port), "Ants")
    yield new_link
    new_link.close()


def test_a_lost_init_is_repeated_from_the_same_port(server, run_in_thread, agent_link):
    future = run_in_thread(agent_link.join_player, True)
    lost_request, client = server.receive_request()
    request, connection = server.accept_request(b"(ok synch_see)", b"(init r 1 play_on)")
    assert (
        lost_request == request == b"(init Ants (version 19) (goalie))"
        and client == connection.client_address
    )
    assert future.result().backlog == [b"(init r 1 play_on)\0", b"(ok synch_see)\0"]
    agent_link.close()
    assert connection.receive() == b"(bye)"


def test_a_lost_reply_causes_a_reconnect(server, run_in_thread, agent_link):
    future = run_in_thread(agent_link.join_player, False, 5)
    connection = MockConnection(server.receive_request()[1])
    with connection.socket:
        connection.send(b"(error only_init_allowed_on_init_port)")
        assert connection.receive() == b"(bye)"
    request, _ = server.accept_request(b"(reconnect l before_kick_off)", prefix=b"(reconnect")
    assert request == b"(reconnect Ants 5)" and future.result().unum == 5


def test_an_older_server_is_offered_protocol_18(server, run_in_thread, agent_link):
    future = run_in_thread(agent_link.join_player)
    server.refuse_request(b"no_more_player_or_goalie_or_illegal_client_version")
    server.accept_request(b"(init l 3 before_kick_off)", prefix=b"(init Ants (version 18))")
    assert (future.result().version, agent_link.unum) == (18, 3)


def test_a_refusal_names_its_reason(server, run_in_thread, agent_link):
    future = run_in_thread(agent_link.join_coach)
    server.refuse_request(b"already_have_coach")
    with pytest.raises(InputError, match=r"refused \(init Ants.*already_have_coach"):
        future.result()


def test_connecting_times_out_without_a_reply(agent_link, monkeypatch):
    monkeypatch.setattr(link, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(InputError, match=r"no answer from a server at 127\.0\.0\.1"):
        agent_link.join_trainer()
