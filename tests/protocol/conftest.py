import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.protocol.mock_server import MockServer
from tests.protocol.processes import launch_team


@pytest.fixture
def server():
    with contextlib.closing(MockServer()) as mock_server:
        yield mock_server


@pytest.fixture
def run_in_thread():
    """Run the client's side of an exchange in a thread, while the test acts as the server."""
    with ThreadPoolExecutor() as pool:
        yield pool.submit


@pytest.fixture(scope="session")
def compiled_team():
    """Launch once, because compiling takes longer than a mock server's timeout."""
    with (
        contextlib.closing(MockServer()) as mock_server,
        launch_team("-p", mock_server.port) as team,
    ):
        mock_server.init_socket.settimeout(1)
        while team.poll() is None:
            with contextlib.suppress(TimeoutError):
                mock_server.refuse_request(b"no_more_team")
