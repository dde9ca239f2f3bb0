"""Shared campaign fixtures, and functions that parse their reports."""

import contextlib
import csv
import io
import json
import shutil
import sqlite3
import subprocess
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest
from browser import open_chromium

SOURCE = Path(__file__).resolve().parents[3]
FORMATS = ["text", "json", "csv", "sarif", "junit", "stryker", "html"]

# A byte order mark, CRLF, Latin-1, an escape and a non-BMP character, all before the sites of their lines.
SPECIAL_FILE_NAME = "=a <b>&#1 [x](y).c"
MIXED_ENCODING_SOURCE = (
    b"\xef\xbb\xbfint less(int A) { return A < 7; }\r\n"
    b"/* caf\xe9 \xb1\x1b \xf0\x9f\x94\xa5 </script> */ int more(int A) { return A >\r\n  9; }\r\n"
    b"int main(void) { return more(3) || !less(3); }\r\n"
)


def run_fire(directory, *arguments, expected_status=0):
    result = subprocess.run(["fire", *map(str, arguments)], cwd=directory, capture_output=True, timeout=900)
    assert result.returncode == expected_status, result.stderr
    return result


def read_report(directory, format_name, *arguments):
    """Returns the report in `format_name`, parsed unless it is text or HTML."""
    text = run_fire(directory, "report", "--format", format_name, *arguments).stdout.decode()
    if format_name == "csv":
        return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))
    return (
        xml.fromstring(text)
        if format_name == "junit"
        else text
        if format_name in ("text", "html")
        else json.loads(text)
    )


def read_experiments(directory):
    return read_report(directory, "json")["experiments"]


def write_page(directory, *arguments):
    page = directory.parent / f"{directory.name}.html"
    run_fire(directory, "report", "-o", page, *arguments)
    return page


@contextlib.contextmanager
def open_store(directory):
    with contextlib.closing(sqlite3.connect(directory / ".fire/results.db")) as store, store:
        yield store


def copy_results(directory, destination):
    (destination / ".fire").mkdir(parents=True)
    shutil.copy(directory / ".fire/results.db", destination / ".fire")
    return destination


def run_campaign(factory, project):
    directory = shutil.copytree(SOURCE / project, factory.mktemp("campaign") / Path(project).name)
    run_fire(directory, "run")
    return directory


@pytest.fixture(scope="session")
def mutants(tmp_path_factory):
    return run_campaign(tmp_path_factory, "test/lit/continuity/Inputs/text")


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    return run_campaign(tmp_path_factory, "examples/bank")


@pytest.fixture(scope="session")
def mixed_encoding(tmp_path_factory):
    directory = tmp_path_factory.mktemp("odd")
    (directory / SPECIAL_FILE_NAME).write_bytes(MIXED_ENCODING_SOURCE)
    run_fire(directory, "run", "--build", "cc -o odd ./*.c", "--tests", "./odd", "--models", "relational")
    return directory


@pytest.fixture(scope="session")
def browser_session():
    with open_chromium() as browser:
        yield browser


@pytest.fixture
def browser(browser_session):
    browser_session.set_color_scheme("light")
    browser_session.resize_viewport(1360, 860)
    yield browser_session
    assert browser_session.read_console_messages() == []
