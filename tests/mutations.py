"""Random mutation of messages. FORMICA_MUTATIONS=1000000 makes the long run."""

import os

MUTATIONS = int(os.environ.get("FORMICA_MUTATIONS", "12000"))
FRAGMENTS = [b"(", b")", b'"', b" ", b"\0", b"\xff", b"-", b".", b"e999", b"nan", b"12", b"9" * 400]


def mutate(message, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(message))
        end = start + rng.choice([0, 1, 1, 5, 50, len(message)])
        repeated = message[start:end] * rng.randint(0, 30)
        patch = rng.choice([rng.choice(FRAGMENTS), rng.randbytes(1), repeated, b""])
        message = message[:start] + patch + message[end:]
    return message
