"""One round of nonsense."""

from pathlib import Path

import garble
from lambeer import BINARIES


def test_the_server_and_the_client_go_on_answering(tmp_path: Path) -> None:
    sent = garble.run(tmp_path, rounds=1, seed=1, binaries=BINARIES)
    assert sent["commands that ran"] > 100 and sent["refused commands"] > 100, sent
    assert {"move", "attack", "build"} <= set(garble.client_verbs(BINARIES))
