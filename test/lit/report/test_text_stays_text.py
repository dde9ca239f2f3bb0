# RUN: %{pytest}
"""Seeded random bytes in every text column are escaped in each report format."""

import random
import re

import pytest
from conftest import FORMATS, copy_results, open_store, read_experiments, read_report, run_fire, write_page

PAYLOADS = [
    b"<img src=x id=planted>",
    b"</script><p id=planted>",
    b"<!--",
    b"]]>",
    b"&amp;",
    b'"',
    b"'",
    b"`",
    b"\\",
    b"=1+1",
    b"+1",
    b"-1",
    b"@A1",
    b",",
    b";",
    b" ",
    b"\t",
    b"\n",
    b"\r",
    b"\0",
    b"\x1b[2J",
    b"\x07",
    b"\x7f",
    b"\x9b",
    b"\xc2\x9b",
    b"\xff",
    b"\xe2\x82",
    b"\xed\xa0\x80",
    b"\xef\xbf\xbf",
    "é\U0001f525".encode(),
    b"{0}",
    b"[a](1)",
    b"%",
    b"#",
    b"/*",
    b"__proto__",
    b"word",
]
TEXT_COLUMNS = {
    "plan": ["model", "function", "change", "old", "new"],
    "verdicts": ["caught_by", "reason", "injected", "output"],
    "edits": ["replacement"],
    "sources": ["text"],
}
CONTROL_CHARACTER = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


@pytest.fixture(params=range(6))
def fuzzed_project(request, mutants, bank, tmp_path):
    rng = random.Random(request.param)

    def generate_payload(max_count=5):
        return b"".join(rng.choices(PAYLOADS, k=rng.randint(1, max_count)))

    directory = copy_results([mutants, bank][request.param % 2], tmp_path / "project")
    with open_store(directory) as store:
        for table, columns in TEXT_COLUMNS.items():
            for (row,) in store.execute(f"SELECT rowid FROM {table}").fetchall():
                for column in columns:
                    store.execute(
                        f"UPDATE OR IGNORE {table} SET {column} = CAST(? AS TEXT) WHERE rowid = ?",
                        [generate_payload(300 if table == "sources" else 5), row],
                    )
        for column, tables in [("file", ["plan", "sources"]), ("workload", ["plan", "verdicts"])]:
            for index, (old,) in enumerate(
                store.execute(f"SELECT DISTINCT {column} FROM plan WHERE {column} != ''").fetchall()
            ):
                new = generate_payload() + b"%d" % index
                for table in tables:
                    store.execute(f"UPDATE {table} SET {column} = CAST(? AS TEXT) WHERE {column} = ?", [new, old])
        store.execute(
            "UPDATE facts SET value = CAST(? AS TEXT) WHERE name IN ('notes', 'root', 'shard')",
            [b"/" + generate_payload(20)],
        )
    return directory


def collect_strings(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return (
        [text for item in value for text in collect_strings(item)]
        if isinstance(value, list)
        else [value] * isinstance(value, str)
    )


def test_file_formats_escape_text(fuzzed_project):
    expected = read_experiments(fuzzed_project)
    for arguments in [*(["report", "--format", name] for name in FORMATS), ["report"]]:
        assert not CONTROL_CHARACTER.search(run_fire(fuzzed_project, *arguments).stdout.decode())
    assert not CONTROL_CHARACTER.search(
        run_fire(fuzzed_project, "show", expected[0]["id"]).stdout.split(b"--- a/")[0].decode()
    )

    rows = read_report(fuzzed_project, "csv")
    assert [(row["id"], row["outcome"]) for row in rows] == [
        (experiment["id"], experiment["outcome"]) for experiment in expected
    ]
    assert not [cell for row in rows for cell in row.values() if re.match(r"\s*[-+=@]", cell)]

    root = read_report(fuzzed_project, "junit")
    assert {node.tag for node in root.iter()} == {"testsuites", "testsuite", "testcase", "failure"}
    assert len(root.findall(".//testcase")) == len(expected)

    sarif, stryker = read_report(fuzzed_project, "sarif"), read_report(fuzzed_project, "stryker")
    assert not CONTROL_CHARACTER.search("".join(collect_strings([sarif, stryker])))
    for result in sarif["runs"][0]["results"]:
        assert not re.search(r"\]\(|[{}]", re.sub(r"{{|}}", "", result["message"]["text"]))
        assert re.fullmatch(
            r"([\w./~-]|%[0-9A-F]{2})+", result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], re.A
        )
    assert sum(len(file["mutants"]) for file in stryker["files"].values()) == len(expected)


def test_html_report_escapes_text(fuzzed_project, browser):
    browser.open_page(write_page(fuzzed_project))
    view_states = [{"view": "outcomes", "by": group_key} for group_key in ["file", "function", "model", "workload"]]
    view_states += [{"view": view, "id": ""} for view in ["next", "source", "experiments"]]
    view_states += [{"id": experiment["id"]} for experiment in read_experiments(fuzzed_project)]
    injected_count, text = browser.execute_async_script(
        """
        const [viewStates, resolve] = arguments;
        let injectedCount = 0, text = "";
        (async () => {
          for (const viewState of viewStates) {
            await navigate(viewState);
            injectedCount += document.querySelectorAll("img, #planted").length;
            text += document.getElementById("report").textContent;
          }
        })().then(() => resolve([injectedCount, text]), (error) => resolve([error.stack, ""]));""",
        view_states,
    )
    assert injected_count == 0 and "<img src=x id=planted>" in text and not CONTROL_CHARACTER.search(text)
