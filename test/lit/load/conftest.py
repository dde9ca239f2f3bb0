import json
import subprocess
import threading
from pathlib import Path

import pytest
import redis as redis_client
import servers


@pytest.fixture(autouse=True)
def use_scratch_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def redis(tmp_path):
    with servers.start_redis(tmp_path, "--unixsocket", "redis.sock") as server:
        server.db = redis_client.Redis("127.0.0.1", server.port)
        yield server


def run_fire(*arguments, expected_status=0):
    result = subprocess.run(["fire", *map(str, arguments)], capture_output=True, text=True, timeout=120)
    assert result.returncode == expected_status, result.stdout[:2000] + result.stderr
    return result


def run_load(file, target, *options, expected_status=0):
    return json.loads(
        run_fire("load", file, "--target", target, "--json", *options, expected_status=expected_status).stdout
    )


def write_file(name, text):
    Path(name).write_text(text)
    return name


def write_monitor_log(*events):
    """Each event is (seconds, client, command) or that and a database."""
    return write_file(
        "trace.log",
        "".join(
            f"{time:.6f} [{db[0] if db else 0} {client_id}] " + " ".join(f'"{word}"' for word in command.split()) + "\n"
            for time, client_id, command, *db in events
        ),
    )


def write_access_log(*requests, status=200):
    return write_file(
        "trace.log", "".join(f'a - - [01/Jul/1995:00:00:01 -0400] "{line} HTTP/1.0" {status} 1\n' for line in requests)
    )


def run_when(condition, action):
    """Calls `action` in a background thread once `condition` returns true."""

    def wait_and_run():
        while not condition():
            threading.Event().wait(0.005)
        action()

    threading.Thread(target=wait_and_run, daemon=True).start()
