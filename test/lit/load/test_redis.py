# RUN: %{pytest}
import json
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
import redis as redis_client
import servers
from conftest import run_fire, run_load, run_when, write_file, write_monitor_log


def record_trace(server, name, send_traffic):
    command = ["fire", "trace", "record", "--target", server.url, "-o", name]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as recorder:
        try:
            assert "recording" in recorder.stderr.readline()
            send_traffic()
            server.db.echo("the end")
            while b"the end" not in Path(name).read_bytes()[-200:]:
                time.sleep(0.01)
        finally:
            recorder.send_signal(signal.SIGINT)
            recorder.communicate()
    assert recorder.returncode == 0
    return name


def get_data_digest(server):
    return server.db.execute_command("DEBUG", "DIGEST")


@pytest.mark.parametrize("speed", ["1", "max"])
@pytest.mark.parametrize("name", ["live.log", "live.jsonl"])
def test_replay_reproduces_data(redis, name, speed):
    def send_traffic():
        db = redis.db
        db.set(bytes(range(256)), random.Random(1).randbytes(3 << 20))
        db.execute_command("sEt", "", 'ends" \\')
        db.set("ação", "", ex=1000)
        db.pipeline().incr("n").lpush("l", "a").execute()
        db.eval("return redis.call('incr', KEYS[1])", 1, "once")
        redis_client.Redis(unix_socket_path="redis.sock").set("unix", 1)
        redis_client.Redis("127.0.0.1", redis.port, db=3).hset("h", "f", "v")

    record_trace(redis, name, send_traffic)
    expected_digest = get_data_digest(redis)
    redis.db.flushall()
    result = run_load(name, redis.url, "--speed", speed)
    assert (result["errors"], result["skipped_by_kind"]) == (0, {"INCR (issued by a script)": 1})
    assert get_data_digest(redis) == expected_digest


def test_synthetic_and_anonymous_traces_are_valid_redis(redis):
    commands = """SET secret1 secret2 EX 100|SET secret3 4111111111111111|INCRBY secret3 5
        ZADD secret4 NX 1 secret5 2.5 secret6|ZRANGEBYSCORE secret4 (1 +inf WITHSCORES LIMIT 0 1
        XADD secret7 MAXLEN ~ 10 * secret8 4111111111111111|XREAD COUNT 1 STREAMS secret7 0
        XGROUP CREATE secret7 secretg 0|XREADGROUP GROUP secretg secretc STREAMS secret7 >
        GEOADD secret9 13.361389 38.115556 secret5|RPUSH secretl secret1 secret2|LSET secretl 0 secret3
        GEOSEARCH secret9 FROMLONLAT 13.361389 37 BYRADIUS 200 km|RENAME secretl secretm
        BLPOP secretm 1|ZUNIONSTORE secretu 1 secret4 WEIGHTS 2|SCAN 0 MATCH secret* COUNT 5
        MSET secreta 1 secretb 2|PUBLISH secretp secretq|CLIENT SETNAME secretn|OBJECT ENCODING secreta"""

    def send_traffic():
        redis.db.response_callbacks.clear()
        for command in commands.replace("\n", "|").split("|"):
            redis.db.execute_command(*command.split())
        redis.db.evalsha(redis.db.script_load("return redis.call('set', 'secrets', 1)"), 0)

    record_trace(redis, "live.log", send_traffic)
    for seed in range(5):
        run_fire(
            "trace",
            "synth",
            "live.log",
            "--anonymize",
            "--interval",
            "100%",
            "--seed",
            seed,
            "-o",
            "hidden.log",
            "--save-model",
            "model",
        )
        for text in Path("hidden.log").read_text(), Path("model").read_text():
            assert not [leak for leak in ("secret", "41111111", "13.3613", "127.0.0") if leak in text]
        redis.db.flushall()
        redis.db.script_flush()
        assert run_load("hidden.log", redis.url, "--speed", "max")["errors_by_kind"] == {}


@pytest.mark.parametrize(
    "options", [["--speed", "max"], ["--connections", "2"], ["--speed", "max", "--connections", "1"]]
)
def test_each_client_keeps_its_order_and_its_transactions(redis, options):
    rng, events, counts = random.Random(2), [], [0] * 9
    for step in range(6000):
        client_id = rng.randrange(9)
        command = {2: "MULTI", 5: "EXEC"}.get(counts[client_id] % 6, f"RPUSH list{client_id} {counts[client_id]}")
        events.append((step * 2e-5, f"c{client_id}", command, client_id % 3))
        counts[client_id] += 1
    result = run_load(write_monitor_log(*events), redis.url, *options)
    assert (result["sent"], result["errors"]) == (6000, 0)
    for client_id, count in enumerate(counts):
        committed_count = min(count, count // 6 * 6 + 2)
        stored = redis_client.Redis("127.0.0.1", redis.port, db=client_id % 3).lrange(f"list{client_id}", 0, -1)
        assert list(map(int, stored)) == [n for n in range(committed_count) if n % 6 not in (2, 5)]


def test_opens_one_connection_per_client(redis):
    events = [(step * 1e-3, f"c{step % 7}", "PING") for step in range(70)]
    assert run_load(write_monitor_log(*events), redis.url)["connections"] == 7


@pytest.mark.parametrize("speed", ["1", "max"])
def test_blocking_command_blocks_only_its_client(redis, speed):
    events = [(0, "worker", "BLPOP jobs 0")] + [(0.001, "worker", "INCR done")] * 500
    events += [(0.01, "boss", "INCR made")] * 5000 + [(0.02, "boss", "RPUSH jobs a")]
    events += [(0.03, "worker", "BLPOP never 0")]
    result = run_load(write_monitor_log(*events), redis.url, "--speed", speed)
    assert (result["errors"], result["still_blocked"], redis.db.get("done")) == (0, 1, b"500")


def test_pubsub_messages_are_not_parsed_as_replies(redis):
    result = run_load(
        write_monitor_log(
            (0, "s", "SUBSCRIBE a b"),
            (0, "s", "PSUBSCRIBE *"),
            (0.1, "p", "PUBLISH a 1"),
            (0.2, "s", "UNSUBSCRIBE"),
            (0.2, "s", "PUNSUBSCRIBE"),
            (0.2, "s", "LPOP"),
        ),
        redis.url,
    )
    assert (result["succeeded"], result["operations"]["LPOP"]["errors"]) == (5, 1)


def test_every_administrative_command_is_skipped(redis):
    admin_commands = redis.db.execute_command("ACL", "CAT", "admin")
    read_only_commands = {"lastsave", "role"}
    commands = sorted({name.decode().replace("|", " ") for name in admin_commands} - read_only_commands)
    commands += ["fLuShAlL", "FLUSHDB", "MIGRATE", "EVAL redis.call('flushdb') 0"]
    events = [(0, "a", command) for command in commands]
    events += [(0, "a", "EVALSHA abc 0"), (0, "lua", "flushall")]
    redis.db.set("kept", 1)
    result = json.loads(run_fire("load", write_monitor_log(*events), "--dry-run", "--json").stdout)
    assert result["skipped"] == len(events) > 50
    assert run_load("trace.log", redis.url)["sent"] == 0
    run_load(write_monitor_log((0, "a", "FLUSHALL")), redis.url)
    assert redis.db.exists("kept")
    run_load("trace.log", redis.url, "--allow-admin")
    assert not redis.db.exists("kept")


def test_url_sets_password_and_database(tmp_path):
    trace = write_monitor_log(
        (0, "a", "AUTH (redacted)"),
        (0, "a", "SET a 1"),
        (0, "a", "SELECT 3", 3),
        (0, "a", "SET b 1", 3),
        (0, "a", "SELECT 0"),
        (0, "a", "SET c 1"),
    )
    with servers.start_redis(tmp_path, "--requirepass", "p@ss") as server:
        url = f"redis://:p%40ss@127.0.0.1:{server.port}"
        assert "p%40ss" not in json.dumps(run_load(trace, url + "/5"))
        assert "uses both" in run_fire("load", trace, "--target", url + "/3", expected_status=2).stderr
        assert "out of range" in run_fire("load", trace, "--target", url + "/99", expected_status=1).stderr
        assert "WRONGPASS" in run_fire("load", trace, "--target", url.replace("ss", "x"), expected_status=1).stderr
        assert "NOAUTH" in str(run_load(trace, server.url, expected_status=1)["errors_by_kind"])
        keyspaces = redis_client.Redis("127.0.0.1", server.port, password="p@ss").info("keyspace")
        assert {name: keyspace["keys"] for name, keyspace in keyspaces.items()} == {"db3": 1, "db5": 2}


def test_failed_transaction_keeps_traced_database_selected(redis):
    run_load(
        write_monitor_log(
            (0, "a", "MULTI"),
            (0, "a", "SELECT 3", 3),
            (0, "a", "NOSUCH", 3),
            (0, "a", "EXEC", 3),
            (0, "a", "SET k 1", 3),
        ),
        redis.url,
    )
    assert list(redis.db.info("keyspace")) == ["db3"]


def test_counts_errors_by_kind_and_enforces_max_errors(redis):
    trace = write_monitor_log(
        (0, "a", "SET k v"), (0, "a", "LPOP k"), (0, "a", "MULTI"), (0, "a", "INCR k"), (0, "a", "EXEC")
    )
    assert run_load(trace, redis.url)["errors_by_kind"] == {"WRONGTYPE": 1, "ERR": 1}
    run_load(trace, redis.url, "--max-errors", "40%")
    run_load(trace, redis.url, "--max-errors", "39%", expected_status=1)


def test_digest_depends_on_replies(redis):
    trace = write_monitor_log((0, "a", "GET k"), (0, "b", "SMEMBERS s"))
    redis.db.sadd("s", *"abcdefgh")
    initial_digest = run_load(trace, redis.url)["digest"]
    redis.db.delete("s")
    redis.db.sadd("s", *"hgfedcba")
    assert run_load(trace, redis.url, "--speed", "max")["digest"] == initial_digest
    redis.db.set("k", "")
    assert run_load(trace, redis.url)["digest"] != initial_digest


def test_reports_refused_connection(redis):
    redis.process.kill()
    redis.process.wait()
    result = run_load(write_monitor_log((0, "a", "PING"), (3600, "a", "PING")), redis.url, expected_status=1)
    assert (result["succeeded"], result["errors_by_kind"]) == (0, {"connection refused": 1})
    write_file("old.log", "kept")
    run_fire("trace", "record", "--target", redis.url, "-o", "old.log", expected_status=1)
    assert Path("old.log").read_text() == "kept"


def test_counts_errors_after_server_is_killed(redis):
    run_when(lambda: redis.db.exists("n"), redis.process.kill)
    result = run_load(write_monitor_log(*[(n / 100, "a", "INCR n") for n in range(100)]), redis.url, expected_status=1)
    assert result["sent"] == result["succeeded"] + result["errors"] == 100
    assert result["errors_by_kind"]["connection refused"] > 0


def test_skips_remainder_of_interrupted_transaction(redis):
    run_when(
        lambda: "multi" in [connection["cmd"] for connection in redis.db.client_list()],
        lambda: redis.db.client_kill_filter(_type="normal", skipme=True),
    )
    result = run_load(
        write_monitor_log((0, "a", "MULTI"), (1, "a", "SET half 1"), (1, "a", "EXEC"), (1, "a", "SET later 1")),
        redis.url,
        expected_status=1,
    )
    assert (result["errors"], redis.db.keys()) == (2, [b"later"])


@pytest.mark.parametrize("speed", ["1", "max"])
def test_times_out_on_stopped_server(redis, speed):
    redis.process.send_signal(signal.SIGSTOP)
    trace = write_monitor_log(*[(n * 1e-5, "a", "PING") for n in range(50_000)])
    result = run_load(trace, redis.url, "--timeout", "100ms", "--speed", speed, expected_status=1)
    assert result["succeeded"] == 0 < result["errors_by_kind"]["timed out"]


def test_latency_counts_from_the_scheduled_time(redis):
    events = [(0, "a", "DEBUG SLEEP 0.5")] + [(n / 1000, "a", "PING") for n in range(500)]
    result = run_load(write_monitor_log(*events), redis.url, "--allow-admin", "--pipeline", "1")
    assert result["latency_ms"]["p50"] > 245 and result["latency_ms"]["p99"] > 485


def test_scenario_sends_redis_commands(redis):
    text = "duration: 200ms\nrate: 500\nvalues: {n: 1..3}\npages:\n  count: %s\n"
    run_load(write_file("s.yaml", text % "INCR key${n}"), redis.url)
    assert sum(map(int, redis.db.mget("key1", "key2", "key3"))) == 100
    rejected = run_fire("load", write_file("s.yaml", text % "FLUSHALL"), "--target", redis.url, expected_status=2)
    assert "s.yaml:5: FLUSHALL needs --allow-admin" in rejected.stderr


def test_a_shape_sets_the_speed_of_a_trace(redis):
    write_monitor_log(*[(n / 100, "a", "PING") for n in range(1000)])
    write_file("s.yaml", "trace: trace.log\nduration: 400ms\nshape: {kind: step, start: 200ms, amplitude: 4}")
    sent = run_load("s.yaml", redis.url, "--interval", "200ms")["targets"][0]["timeline"]["sent"]
    assert sent[:2] == pytest.approx([100, 500], abs=5)
