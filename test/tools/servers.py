"""Private Redis and nginx servers on loopback, for tests and benchmarks."""

import contextlib
import socket
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    url: str


def find_free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def start_server(command: list, scheme: str, port: int, directory: Path) -> Iterator[Server]:
    """Starts `command`, yields once it listens on `port`, and kills it on exit."""
    log = directory / f"server-{port}.txt"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=directory, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 30
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start: {log.read_text()}")
            time.sleep(0.005)
        yield Server(process, port, f"{scheme}://127.0.0.1:{port}")
    finally:
        process.kill()
        process.wait()


def start_redis(directory: Path, *options: str) -> contextlib.AbstractContextManager[Server]:
    port = find_free_port()
    command = [
        "redis-server",
        "--bind",
        "127.0.0.1",
        "--port",
        str(port),
        "--save",
        "",
        "--enable-debug-command",
        "yes",
        *options,
    ]
    return start_server(command, "redis", port, directory)


def start_nginx(
    directory: Path, site: str = "location / { return 200 hello; }", listen: str = "", log: str = "combined"
) -> contextlib.AbstractContextManager[Server]:
    """Logs to access.log in the format `log`, unless that is empty."""
    port = find_free_port()
    paths = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    log_directives = (
        f"log_format own '{log}'; access_log access.log own;"
        if "$" in log
        else f"access_log access.log {log};"
        if log
        else "access_log off;"
    )
    (directory / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid;
        events {{ worker_connections 1000; }}
        http {{ {paths} {log_directives}
                server {{ listen 127.0.0.1:{port} {listen}; {site} }} }}""")
    command = ["/usr/sbin/nginx", "-p", directory, "-e", "stderr", "-c", directory / "nginx.conf"]
    return start_server(command, "https" if "ssl" in listen else "http", port, directory)
