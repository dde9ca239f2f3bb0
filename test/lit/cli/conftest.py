import os
import pty
import select
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(os.environ["FIRE_SOURCE"])
SHARE = Path(os.environ["FIRE_SHARE"])


@pytest.fixture(autouse=True)
def use_scratch_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


def run_command(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True, timeout=120)


def run_on_terminal(*arguments, input_text="", **environment):
    """Runs the command on a pseudoterminal, and returns its output."""
    child_pid, terminal = pty.fork()
    if not child_pid:
        os.execvpe(arguments[0], arguments, {**os.environ, "TERM": "xterm", **environment})
    os.write(terminal, input_text.encode())
    output = b""
    try:
        while select.select([terminal], [], [], 120)[0]:
            output += os.read(terminal, 4096)
    except OSError:  # The command has exited.
        pass
    os.close(terminal)
    os.waitpid(child_pid, 0)
    return output.decode()
