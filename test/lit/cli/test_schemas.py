# RUN: %{pytest}
"""The JSON Schemas accept and reject the same files as FIRE."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml
from conftest import SHARE, SOURCE, run_command

SCHEMAS = {name: json.loads((SHARE / f"fire/schemas/{name}.json").read_text()) for name in ("fault-file", "scenario")}
SCENARIO = "duration: 1s\nusers: 1\n"


class Loader(yaml.SafeLoader):
    """Reads 1e-9 as a number, as YAML 1.2 and editors do."""


Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^\d+e-?\d+$"), "0123456789")


def get_schema_name(text):
    return "scenario" if re.search("^duration:", text, re.M) else "fault-file"


def is_valid(text):
    return jsonschema.Draft7Validator(SCHEMAS[get_schema_name(text)]).is_valid(yaml.load(text, Loader))


def get_file_error(text):
    """Returns FIRE's error about the file, or "". Ignores errors about the missing project."""
    Path("file.yaml").write_text(text)
    stderr = run_command(
        "fire", *(["load", "--dry-run"] if get_schema_name(text) == "scenario" else ["list"]), "file.yaml"
    ).stderr
    return stderr if "file.yaml:" in stderr else ""


def collect_documented_files():
    for file in sorted(SOURCE.glob("examples/*/*.yaml")):
        yield pytest.param(file.read_text(), id=f"{file.parent.name}/{file.name}")
    for page in sorted([SOURCE / "README.md", *SOURCE.glob("docs/**/*.md")]):
        for block in re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.M | re.S):
            yield pytest.param(block, id=page.name)


@pytest.mark.parametrize("name", SCHEMAS)
def test_schema_is_valid(name):
    jsonschema.Draft7Validator.check_schema(SCHEMAS[name])


@pytest.mark.parametrize("text", collect_documented_files())
def test_accepts_examples_and_docs(text):
    assert is_valid(text)


def test_init_output_references_and_matches_schema():
    Path("Makefile").write_text("check:\n")
    run_command("fire", "init")
    text = Path("fire.yaml").read_text()
    schema_path = re.match(r"# yaml-language-server: \$schema=(.*)", text)[1]
    assert json.loads(Path(schema_path).read_text()) == SCHEMAS["fault-file"]
    assert is_valid(text)
    suggestions = re.sub(
        r"^# ((?:- |  |workloads:).*)",
        lambda match: ("  " if re.match(r"- |  \w+: \w[-\w]*$", match[1]) else "") + match[1],
        text,
        flags=re.M,
    )
    assert len(yaml.safe_load(suggestions)["faults"]) > 1
    assert is_valid(suggestions) and not get_file_error(suggestions)


@pytest.mark.parametrize(
    "text",
    [
        "biuld: make",
        "network: maybe",
        "golden-runs: 1",
        "limits: {memory: 2}",
        "profiling: {window: 3}",
        "workloads: {a: {outputs: b}}",
        "workloads: {a: {server: b}}",
        "calls: {a: {errno: EIO}}",
        "faults: [{model: add}]",
        "faults: [{return: f}]",
        "faults: [{return: f, model: flip}]",
        "faults: [{return: f, model: sleep}]",
        "faults: [{code: f, model: add}]",
        "faults: [{code: f, call: read}]",
        "faults: [{call: read, errno: EWHAT}]",
        "faults: [{call: read, at: 0}]",
        "faults: [{call: read, store: true}]",
        "faults: [{return: f, model: bit-flip, bit: low}]",
        "faults: [{combine: [{call: read}]}]",
        "duration: 1s\npages: {a: GET /}",
        SCENARIO + "rate: 1\npages: {a: GET /}",
        SCENARIO + "mix: tpcc",
        SCENARIO + "mix: tpcw-browsing\nthink: 2",
        SCENARIO + "mix: tpcw-browsing\nshape: {kind: sine, amplitude: 1}",
    ],
)
def test_schema_and_fire_reject_invalid_files(text):
    assert not is_valid(text)
    assert get_file_error(text)


# For each closed map of a schema, a file with the unknown key `zz` in that map.
# FIRE's error message lists the keys that the map accepts.
UNKNOWN_KEY_FILES = {
    ("fault-file", ""): "zz: 1",
    ("fault-file", "workload"): "workloads: {a: {zz: 1}}",
    ("fault-file", "server"): "workloads: {a: {server: s, zz: 1}}",
    ("fault-file", "ready"): "workloads: {a: {server: s, target: 'http://localhost', load: l.yaml, ready: {zz: 1}}}",
    ("fault-file", "limits"): "limits: {zz: 1}",
    ("fault-file", "profiling"): "profiling: {zz: 1}",
    ("fault-file", "declared-call"): "calls: {a: {zz: 1}}",
    ("fault-file", "code"): "faults: {code: f, model: classic, zz: 1}",
    **{
        ("fault-file", location_kind): f"faults: {{{location_kind}: read, zz: 1}}"
        for location_kind in ("argument", "return", "attribute", "call", "patch", "combine")
    },
    ("scenario", ""): SCENARIO + "zz: 1",
    ("scenario", "delay"): SCENARIO + "tolerance: {zz: 1}",
    ("scenario", "page"): SCENARIO + "pages: {a: {zz: 1}}",
    **{
        ("scenario", kind): SCENARIO + f"shape: {{kind: {kind}, zz: 1}}"
        for kind in ("step", "pulse", "pulse-train", "ramp", "prbs", "sine", "csv")
    },
}


def get_definition(name, definition):
    return SCHEMAS[name]["definitions"][definition] if definition else SCHEMAS[name]


def get_accepted_values(text):
    return set(get_file_error(text).partition("It is one of: ")[2].strip().split(", "))


def test_every_closed_map_has_unknown_key_case():
    for name, schema in SCHEMAS.items():
        assert json.dumps(schema).count('"additionalProperties": false') == sum(
            schema_name == name for schema_name, _ in UNKNOWN_KEY_FILES
        )


@pytest.mark.parametrize("name, definition", UNKNOWN_KEY_FILES)
def test_schema_keys_match_fire(name, definition):
    Path("l.yaml").write_text(SCENARIO + "pages: {a: GET /}")
    assert get_accepted_values(UNKNOWN_KEY_FILES[name, definition]) == set(
        get_definition(name, definition)["properties"]
    )


def test_schema_choices_match_fire():
    def get_branch_names(name, definition):
        return {branch["allOf"][0]["$ref"].split("/")[-1] for branch in get_definition(name, definition)["anyOf"]}

    assert get_accepted_values("faults: {zz: 1}") == get_branch_names("fault-file", "rule")
    assert get_accepted_values("faults: {code: f, when: zz}") == set(
        get_definition("fault-file", "code")["properties"]["when"]["enum"]
    )
    assert get_accepted_values(SCENARIO + "shape: {kind: zz}") == get_branch_names("scenario", "shape")
    assert get_accepted_values(SCENARIO + "mix: zz") == set(get_definition("scenario", "")["properties"]["mix"]["enum"])
    assert get_accepted_values("duration: 1s\nrate: 1\narrivals: zz") == set(
        get_definition("scenario", "")["properties"]["arrivals"]["enum"]
    )
