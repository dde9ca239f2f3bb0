# RUN: %{pytest}
"""The machine-readable formats agree with the JSON report and with the source."""

import os
import pty
import re
import subprocess
from collections import Counter
from urllib.parse import unquote

import pytest
from conftest import (
    MIXED_ENCODING_SOURCE,
    SPECIAL_FILE_NAME,
    copy_results,
    open_store,
    read_experiments,
    read_report,
    run_fire,
)


def split_at_range(text, start, end):
    """Splits `text` at the (line, column) positions `start` and `end`, in 1-based UTF-16 units."""
    lines = [line.encode("utf-16-le") for line in re.findall(r"[^\n]*\n?", text)]
    begin, stop = (sum(map(len, lines[: line - 1])) + 2 * (column - 1) for line, column in (start, end))
    encoded_text = b"".join(lines)
    return [part.decode("utf-16-le") for part in (encoded_text[:begin], encoded_text[begin:stop], encoded_text[stop:])]


def get_region_text(result, text):
    region = result["locations"][0]["physicalLocation"]["region"]
    return split_at_range(text, *((region[f"{end}Line"], region[f"{end}Column"]) for end in ("start", "end")))[1]


def apply_mutant(mutant, source):
    before, _, after = split_at_range(
        source, *((mutant["location"][end]["line"], mutant["location"][end]["column"]) for end in ("start", "end"))
    )
    return before + mutant["replacement"] + after


def test_text_lists_fault_outcomes(bank):
    sections = {part.split(":\n")[0]: part for part in read_report(bank, "text").split("\n\n")}
    assert "Bank::transfer.to: bit-flip" in sections["Silent corruptions"]
    assert re.search(r"return Bank::find: null.*\n    killed by SIGSEGV", sections["Crashes and hangs"])
    assert "Bank::instalment" in sections["Crashes and hangs"]
    assert "Surviving mutants" not in sections


def test_run_prints_command_that_writes_html_report(mixed_encoding, tmp_path):
    stderr = run_fire(
        mixed_encoding,
        "run",
        "--build",
        "cc -o odd ./*.c",
        "--tests",
        "./odd",
        "--models",
        "relational",
        "--results",
        tmp_path / "my results",
    ).stderr.decode()
    subprocess.run(re.search("`(.*)`$", stderr)[1], shell=True, cwd=tmp_path, check=True)
    assert (tmp_path / "report.html").read_text().startswith("<!DOCTYPE html>")


def test_only_a_terminal_gets_colour(bank, tmp_path):
    master_fd, slave_fd = pty.openpty()
    for arguments in [[], ["-o", tmp_path / "out"]]:
        subprocess.run(
            ["fire", "report", *arguments], cwd=bank, stdout=slave_fd, env={"PATH": os.environ["PATH"]}, check=True
        )
    assert b"\x1b[33mmasked" in os.read(master_fd, 1000)
    assert (tmp_path / "out").read_text() == read_report(bank, "text") and "\x1b" not in read_report(bank, "text")


@pytest.mark.parametrize("name, file", [("csv", "a.CSV"), ("sarif", "a.sarif"), ("junit", "a.xml"), ("json", "a.json")])
def test_file_extension_selects_format(bank, tmp_path, name, file):
    run_fire(bank, "report", "-o", tmp_path / file)
    assert (tmp_path / file).read_bytes() == run_fire(bank, "report", "--format", name).stdout
    assert b"did you mean 'sarif'" in run_fire(bank, "report", "--format", "serif", expected_status=2).stderr


def test_a_report_does_not_replace_the_results(bank):
    assert b"is an input" in run_fire(bank, "report", "-o", ".fire/results.db", expected_status=2).stderr
    assert len(read_experiments(bank)) == 11


def test_csv_has_every_experiment(bank):
    rows, expected = read_report(bank, "csv"), read_experiments(bank)
    assert len(rows) == len(expected) == 11
    for row, experiment in zip(rows, expected, strict=False):
        assert row.pop("injected").splitlines() == experiment["injected"]
        assert float(row.pop("seconds")) == pytest.approx(experiment["seconds"], abs=1e-6)
        assert (row.pop("profiled_runs"), row.pop("recovery_seconds")) == ("0", "")
        assert row == {name: "" if experiment[name] is None else str(experiment[name]) for name in row}


def test_junit_reports_undetected_faults_as_failures(mutants, bank):
    for directory, failing in [(mutants, {"masked", "not-reached"}), (bank, {"wrong-output", "crash", "hang"})]:
        root = read_report(directory, "junit")
        failed = {case.get("name")[-13:-1]: case.find("failure") is not None for case in root.iter("testcase")}
        assert failed == {
            experiment["id"]: experiment["outcome"] in failing for experiment in read_experiments(directory)
        }
        for suite in [root, *root]:
            assert [int(suite.get(name)) for name in ("tests", "failures", "errors")] == [
                len(suite.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")
            ]
        assert all(re.search("fire replay [0-9a-f]{12}$", failure.text) for failure in root.iter("failure"))


def test_sarif_locations_match_source(mutants, bank):
    for directory in [mutants, bank]:
        log = read_report(directory, "sarif")
        (run,) = log["runs"]
        assert log["version"] == "2.1.0" and run["invocations"][0]["executionSuccessful"]
        assert run["originalUriBaseIds"]["SRCROOT"]["uri"] == directory.as_uri() + "/"
        rules = run["tool"]["driver"]["rules"]
        assert all(rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])
        assert {result["partialFingerprints"]["experiment/v1"]: result["ruleId"] for result in run["results"]} == {
            experiment["id"]: experiment["concern"]
            for experiment in read_experiments(directory)
            if experiment["concern"]
        }
    assert [
        (result["level"], get_region_text(result, (bank / "Bank.cpp").read_text())) for result in run["results"]
    ] == [
        ("error", "to"),
        ("error", "find"),
        ("error", "instalment"),
    ]


def test_stryker_has_the_same_score_and_mutants(mutants, tmp_path):
    log, expected = read_report(mutants, "stryker"), read_report(mutants, "json")
    assert log["schemaVersion"] == "2" and set(log["thresholds"]) == {"high", "low"}
    tests = {test["id"] for file in log["testFiles"].values() for test in file["tests"]}
    counts = Counter()
    for name, file in log["files"].items():
        assert (file["language"], file["source"]) == ("c", (mutants / name).read_text())
        for mutant in file["mutants"]:
            counts[mutant["status"]] += 1
            assert set(mutant.get("killedBy", [])) <= tests
            assert ("killedBy" in mutant) == (mutant["status"] in ("Killed", "Timeout"))
            (tmp_path / name).write_text(file["source"])
            subprocess.run(
                ["patch", "-sp1"],
                input=run_fire(mutants, "show", "--diff", mutant["id"]).stdout,
                cwd=tmp_path,
                check=True,
            )
            assert apply_mutant(mutant, file["source"]) == (tmp_path / name).read_text()
    assert set(counts) == {"Killed", "Timeout", "Survived", "NoCoverage"} and counts.total() == len(
        expected["experiments"]
    )
    assert 100 * (counts["Killed"] + counts["Timeout"]) / counts.total() == pytest.approx(expected["summary"]["score"])


def test_columns_are_correct_with_mixed_encodings(mixed_encoding):
    results = read_report(mixed_encoding, "sarif")["runs"][0]["results"]
    assert {unquote(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]) for result in results} == {
        SPECIAL_FILE_NAME
    }
    assert sorted(
        get_region_text(result, MIXED_ENCODING_SOURCE.decode("utf-8-sig", "replace")) for result in results
    ) == ["<", ">"]
    file = read_report(mixed_encoding, "stryker")["files"][SPECIAL_FILE_NAME]
    assert "caf\\xe9 \\xb1\\x1b \U0001f525" in file["source"]
    assert {apply_mutant(mutant, file["source"]) for mutant in file["mutants"]} == {
        file["source"].replace(old, new)
        for old, new in [("A <", "A <="), ("A <", "A >="), ("A >", "A >="), ("A >", "A <=")]
    }


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE verdicts SET outcome = 'error' WHERE rowid = 1",
        "DELETE FROM verdicts WHERE rowid = 1",
        "DELETE FROM verdicts",
    ],
)
def test_incomplete_campaign_is_reported_as_error(bank, tmp_path, statement):
    with open_store(copy_results(bank, tmp_path)) as store:
        store.execute(statement)
    assert read_report(tmp_path, "junit").get("errors") == "1"
    (invocation,) = read_report(tmp_path, "sarif")["runs"][0]["invocations"]
    assert not invocation["executionSuccessful"] and invocation["toolExecutionNotifications"][0]["level"] == "error"
    assert '<p class="warning">' in read_report(tmp_path, "html").split("<noscript>")[0]
