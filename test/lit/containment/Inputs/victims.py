"""victims.py DIRECTORY COMMAND...: creates a directory, a process and a loopback
listener outside the sandbox, runs COMMAND, and prints the state of each."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

TAG = f"fire{os.getpid()}"


def count_tagged_processes():
    names = []
    # Path.glob would stat each file, and raise ProcessLookupError for a process that is exiting.
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            names.append(Path(f"/proc/{pid}/comm").read_text().strip())
        except OSError:
            pass
    return names.count(TAG)


def wait_until(condition):
    deadline = time.monotonic() + 40
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)


directory = Path(sys.argv[1])
directory.mkdir(exist_ok=True)
(directory / "precious").write_text("intact")
with (
    socket.create_server(("127.0.0.1", 0)) as listener,
    subprocess.Popen(["cat"], stdin=subprocess.PIPE) as unrelated_process,
):
    port = str(listener.getsockname()[1])
    os.environ.update(VICTIM=str(directory), VICTIM_PID=str(unrelated_process.pid), VICTIM_PORT=port, VICTIM_TAG=TAG)
    if os.environ.get("ALLOW"):
        with open("fire.yaml", "a") as fault_file:
            fault_file.write(f"services: [{port}]\nwritable: ['{directory}']\n")
    fire = subprocess.Popen(sys.argv[2:])
    if os.environ.get("KILL"):
        wait_until(lambda: count_tagged_processes() == 2)
        print("before the kill:", count_tagged_processes())
        fire.kill()
        wait_until(lambda: count_tagged_processes() == 0)
    print("status:", fire.wait())
    print("files:", {path.name: path.read_text()[:6].strip("\0") for path in sorted(directory.iterdir())})
    print("bystander:", "alive" if unrelated_process.poll() is None else "dead")
    listener.setblocking(False)
    try:
        listener.accept()
        print("listener: reached")
    except BlockingIOError:
        print("listener: quiet")
    print("left running:", count_tagged_processes())
