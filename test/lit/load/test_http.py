# RUN: %{pytest}
import collections
import contextlib
import csv
import json
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from conftest import run_fire, run_load, write_access_log, write_file
from servers import start_nginx


def wait_for_log_lines(line_count):
    """Waits for `line_count` lines in access.log: nginx logs a request after it responds."""
    for _ in range(500):
        lines = Path("access.log").read_text().splitlines()
        if len(lines) >= line_count:
            return lines
        time.sleep(0.01)
    pytest.fail(f"only {len(lines)} of {line_count} requests were logged")


@contextlib.contextmanager
def serve_fixed_response(*chunks):
    """Yields the URL of a server that responds to one request with `chunks`, and then closes."""

    def send_response():
        with listener.accept()[0] as peer:
            peer.recv(1000)
            for chunk in chunks:
                time.sleep(0.01)
                peer.sendall(chunk)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=send_response, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_requests_go_only_to_the_target(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other_listener:
        other_address = f"127.0.0.1:{other_listener.getsockname()[1]}"
        with start_nginx(tmp_path, f"return 302 http://{other_address}/;", log="$http_host $request") as server:
            trace = write_access_log(
                f"GET http://{other_address}/a?b",
                f"CONNECT {other_address}",
                "HEAD /a b",
                r"POST /\x0d\x0aX:\"",
                "GET /" + "é",
            )
            result = run_load(trace, server.url + "/base/", "--speed", "max")
            assert wait_for_log_lines(4) == [
                f"127.0.0.1:{server.port} {line} HTTP/1.1"
                for line in ("GET /base/a?b", "HEAD /base/a%20b", "POST /base/%0D%0AX:%22", "GET /base/%C3%A9")
            ]
        assert (result["succeeded"], result["skipped"]) == (4, 1)
        other_listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            other_listener.accept()


def test_close_between_requests_is_not_an_error(tmp_path):
    with start_nginx(tmp_path, "location / { keepalive_requests 3; return 200 a; }") as server:
        result = run_load(write_access_log(*[f"GET /{n}" for n in range(30)]), server.url, "--speed", "max")
        assert [line.split()[6] for line in wait_for_log_lines(30)] == [f"/{n}" for n in range(30)]
        assert (result["errors"], result["connections"]) == (0, 10)
        assert run_load("access.log", server.url, "--speed", "max")["succeeded"] == 30


def test_only_status_differing_from_trace_is_an_error(tmp_path):
    with start_nginx(tmp_path, "return 404;") as server:
        assert run_load(write_access_log("GET /"), server.url)["errors_by_kind"] == {"HTTP 404": 1}
        assert run_load(write_access_log("GET /", status=404), server.url)["errors"] == 0


def test_every_framing_gives_the_same_digest():
    digests = set()
    for chunks in (
        [b"HTTP/1.1 200 OK\r\nContent-Le", b"ngth: 4\r\n\r\nab", b"cd"],
        [b"HTTP/1.0 200 OK\r\n\r\nabc", b"d"],
        [
            b"HTTP/1.1 103 Early\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1",
            b"\r\na\r\n3\r\nbcd\r",
            b"\n0\r\n\r\n",
        ],
    ):
        with serve_fixed_response(*chunks) as url:
            digests.add(run_load(write_access_log("GET /"), url)["digest"])
    assert len(digests) == 1


@pytest.mark.parametrize(
    "reply", [b"", b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", b"HTTP/1.1 200 OK\r\n", b"-ERR no\r\n\r\n"]
)
def test_malformed_response_is_not_a_success(reply):
    with serve_fixed_response(reply) as url:
        result = run_load(write_access_log("GET /"), url, expected_status=1)
    assert (result["succeeded"], result["lost"]) == (0, 1)


def test_https_checks_the_certificate(tmp_path):
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key "
        "-out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(),
        check=True,
    )
    trace = write_access_log("GET /", "GET /")
    with start_nginx(tmp_path, "ssl_certificate cert; ssl_certificate_key key; return 200 a;", "ssl") as server:
        assert run_load(trace, server.url, "--ca-file", "cert", "--speed", "max")["succeeded"] == 2
        assert run_load(trace, server.url, "--insecure", "--speed", "max")["succeeded"] == 2
        assert "certificate" in str(run_load(trace, server.url, expected_status=1)["errors_by_kind"])
        hostname_url = server.url.replace("127.0.0.1", "localhost")
        assert run_load(trace, hostname_url, "--ca-file", "cert", expected_status=1)["succeeded"] == 0


def test_users_keep_cookies_and_extracted_values(tmp_path):
    site = """location = /login { add_header Set-Cookie "sid=$arg_u; Path=/";
                                  add_header Set-Cookie "other=1; Path=/elsewhere";
                                  return 200 "<a href=item$arg_u>"; }
              location = /out { add_header Set-Cookie "sid=x; Max-Age=0"; return 200; }
              location / { return 200; }"""
    write_file(
        "s.yaml",
        """
        duration: 300ms
        visits: 50
        think: {fixed: 0s}
        pages:
          login: {request: 'GET /login?u=${user}', extract: {item: 'href=(\\w+)'}, next: item}
          item: {request: 'POST /${item}', body: '${item}', headers: {X-Item: '${item}'}, next: out}
          out: {request: GET /out, next: after}
          after: GET /after""",
    )
    with start_nginx(tmp_path, site, log="$uri $http_cookie $http_x_item $content_length") as server:
        result = run_load("s.yaml", server.url)
        lines = wait_for_log_lines(result["sent"])
    items = [line for line in lines if line.startswith("/item")]
    assert result["visits"] == 15 and items
    for line in items:
        user = line.split()[0].removeprefix("/item")
        assert line == f"/item{user} sid={user} item{user} {4 + len(user)}"
    assert {line for line in lines if line.startswith(("/login", "/after"))} == {"/login - - -", "/after - - -"}


def test_users_abandon_requests_after_tolerance():
    write_file("s.yaml", "duration: 200ms\nrate: 50\ntolerance: 50ms\npages: {home: GET /}")
    with socket.create_server(("127.0.0.1", 0)) as unresponsive_listener:
        result = run_load("s.yaml", f"http://127.0.0.1:{unresponsive_listener.getsockname()[1]}")
    assert (result["sent"], result["abandoned"], result["errors"]) == (10, 10, 0)
    assert result["latency_ms"]["max"] == 50


def test_the_shape_adds_and_removes_users(tmp_path):
    write_file(
        "s.yaml",
        """
        duration: 1500ms
        users: 3
        think: {fixed: 10ms}
        pages: {home: 'GET /${user}'}
        shape: {kind: pulse, start: 500ms, duration: 500ms, amplitude: 4}""",
    )
    with start_nginx(tmp_path, log="$uri") as server:
        counts = collections.Counter(wait_for_log_lines(run_load("s.yaml", server.url)["sent"]))
    assert sorted(counts) == [f"/{user}" for user in range(1, 8)]
    assert max(counts[f"/{user}"] for user in range(4, 8)) <= 51 < counts["/1"] <= 150


def test_merged_shards_match_unsharded_run(tmp_path):
    write_file(
        "s.yaml",
        """
        duration: 500ms
        rate: 400
        arrivals: poisson
        pages: {a: 'GET /a${user}', b: 'GET /b${user}'}
        shape: {kind: sine, period: 200ms, amplitude: 300}""",
    )
    with start_nginx(tmp_path, "return 200 $uri;") as server:
        unsharded = run_load("s.yaml", server.url)
        start = str(time.time() + 1.5)
        shards = [
            subprocess.Popen(
                [
                    "fire",
                    "load",
                    "s.yaml",
                    "--target",
                    server.url,
                    "--shard",
                    f"{shard_index}/3",
                    "--start-at",
                    start,
                    "-o",
                    f"{shard_index}.json",
                ]
            )
            for shard_index in (1, 2, 3)
        ]
        assert [shard.wait() for shard in shards] == [0, 0, 0]
        assert time.time() > float(start) + 0.5
        assert (
            "passed"
            in run_fire("load", "s.yaml", "--target", server.url, "--start-at", start, expected_status=2).stderr
        )
        run_load("s.yaml", server.url, "--shard", "3/3", "--seed", "2", "-o", "other.json")
    merged = json.loads(run_fire("load", "--merge", "3.json", "1.json", "2.json", "--json").stdout)
    assert (merged["sent"], merged["digest"]) == (unsharded["sent"], unsharded["digest"])
    sent = [result["targets"][0]["timeline"]["sent"][:50] for result in (merged, unsharded)]
    assert sent[0] == sent[1]
    parts = [json.loads(Path(f"{shard_index}.json").read_text()) for shard_index in (1, 2, 3)]
    assert merged["latency_ms"]["mean"] * merged["sent"] == pytest.approx(
        sum(part["latency_ms"]["mean"] * part["sent"] for part in parts), rel=1e-12
    )
    for extra_files, message in ([], "shard 3/3"), (["2.json"], "twice"), (["other.json"], "plan differs"):
        assert message in run_fire("load", "--merge", "1.json", "2.json", *extra_files, expected_status=2).stderr


def test_every_output_includes_both_targets(tmp_path):
    write_file(
        "s.yaml",
        """
        duration: 300ms
        rate: 500
        pages: {'<img src=x>': GET /}
        shape: {kind: step, start: 150ms, amplitude: 500}""",
    )
    with start_nginx(tmp_path) as server:
        text = run_fire(
            "load",
            "s.yaml",
            "--target",
            f"=old={server.url}",
            "--target",
            f"new={server.url}",
            *["--monitor", server.process.pid] * 2,
            "--replications",
            2,
            "-o",
            "out.csv",
            "-o",
            "out.html",
        ).stdout
    assert text.count("500 to 1000 at 0.15 s") == 4
    rows = list(csv.DictReader(Path("out.csv").open()))
    assert {row["target"] for row in rows} == {"'=old", "new"}
    assert (rows[0]["sent"], rows[0]["sent_margin"], rows[29]["sent"]) == ("500", "0", "1000")

    page = subprocess.run(["page-text", "out.html"], check=True, stdout=subprocess.PIPE, text=True).stdout
    assert page.count("chart: ") > 6
    assert "<img src=x>" in page and "resources" in page
