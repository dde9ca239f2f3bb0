"""Kills `fire run` 50 times during one campaign, and then lets it finish."""

import json
import random
import subprocess
import sys
import time

rng = random.Random(50)


def get_progress():
    report = subprocess.run(["fire", "report", "--format", "json"], capture_output=True, check=True)
    summary = json.loads(report.stdout)["summary"]
    return summary["finished"], summary["planned"]


def start_campaign(*options):
    return subprocess.Popen(
        ["fire", "run", "--jobs", "1", *sys.argv[1:], *options],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def wait_for_message(fire, message):
    assert any(message in line for line in fire.stderr), f"fire exited before printing '{message}'"


with start_campaign("--fresh") as fire:
    wait_for_message(fire, "to run")
    concurrent_run = subprocess.run(["fire", "run"], capture_output=True, text=True)
    fire.send_signal(2)
    assert concurrent_run.returncode == 2 and "another `fire` is running" in concurrent_run.stderr, concurrent_run
    wait_for_message(fire, "interrupted")

initial_count, planned_count = finished_count, _ = get_progress()
for kill_index in range(50):
    with start_campaign() as fire:
        # Half of the kills occur during the experiments, and half before them.
        if kill_index % 2:
            wait_for_message(fire, "to run")
        time.sleep(rng.uniform(0, 0.025 if kill_index % 2 else 0.1))
        fire.kill()
    current_count, _ = get_progress()
    assert finished_count <= current_count < planned_count, (kill_index, finished_count, current_count, planned_count)
    finished_count = current_count
print(f"from {initial_count} to {finished_count} of {planned_count}")
