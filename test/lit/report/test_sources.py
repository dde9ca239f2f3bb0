# RUN: %{pytest}
"""Reports show the source that the campaign ran on."""

import shutil
import subprocess

import pytest
from conftest import FORMATS, SOURCE, copy_results, open_store, read_experiments, read_report, run_fire, write_page

PROGRAM = "int less(int A) { return A < 7; }\nint main(void) { return !less(3); }\n"
RUN_ARGUMENTS = ["run", "--tests", "./a.out", "--models", "relational"]


def read_sources(directory, *arguments):
    return {name: file["source"] for name, file in read_report(directory, "stryker", *arguments)["files"].items()}


def test_source_ignores_edit_during_build(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / "a.c").write_text(PROGRAM)
    # The user saves the file while the rewritten one compiles.
    (tmp_path / "edit").write_text(f"cmp -s a.c {project}/a.c || echo edited > {project}/a.c")
    run_fire(project, *RUN_ARGUMENTS, "--build", f"cc a.c && sh {tmp_path}/edit")
    assert (project / "a.c").read_text() == "edited\n"
    assert read_sources(project) == {"a.c": PROGRAM}
    assert b"-int less(int A) { return A < 7; }" in run_fire(project, "show", read_experiments(project)[0]["id"]).stdout


def test_merged_shards_keep_source_of_deleted_projects(tmp_path, browser):
    for shard in "12":
        project = tmp_path / f"project{shard}"
        project.mkdir()
        (project / "a.c").write_text(PROGRAM)
        run_fire(project, *RUN_ARGUMENTS, "--build", "cc a.c", "--shard", f"{shard}/2")
        copy_results(project, tmp_path / shard)
        shutil.rmtree(project)
    run_fire(tmp_path, "merge", "1/.fire", "2/.fire", "--results", "all")
    browser.open_page(write_page(tmp_path, "--results", "all"), "view=source")
    assert browser.get_texts(".listing code") == PROGRAM.splitlines()
    assert len(browser.get_texts(".mark")) == 2 and browser.get_texts(".command code")[0].endswith(" --results all")


def test_a_patch_is_shown_as_its_diff(tmp_path, browser):
    (tmp_path / "a.c").write_text(PROGRAM)
    (tmp_path / "b").write_text(PROGRAM.replace("7", "8"))
    diff = subprocess.run(
        ["diff", "-u", "--label", "a.c", "--label", "a.c", "a.c", "b"], cwd=tmp_path, capture_output=True
    ).stdout
    (tmp_path / "p.diff").write_bytes(diff)
    (tmp_path / "fire.yaml").write_text("{build: cc a.c, tests: ./a.out, faults: [{patch: p.diff}]}")
    assert b"  a.c:1: patch: original -> p.diff  [" in run_fire(tmp_path, "run").stdout
    browser.open_page(write_page(tmp_path))
    assert browser.get_texts("#detail .new")[-1] == "+int less(int A) { return A < 8; }"


@pytest.fixture
def stored_project(tmp_path):
    """A project whose store has the hash of its source instead of the text."""
    directory = shutil.copytree(SOURCE / "examples/person", tmp_path / "person")
    (directory / ".fire/.fire-tree").mkdir(parents=True)
    with open_store(directory) as store:
        store.executescript((SOURCE / "test/lit/continuity/Inputs/format-2.sql").read_text())
        store.execute("UPDATE facts SET value = ? WHERE name = 'root'", [str(directory)])
    return directory


def test_store_without_sources_is_read_without_modification(stored_project, browser):
    before = (stored_project / ".fire/results.db").read_bytes()
    assert read_sources(stored_project) == {"Person.cpp": (stored_project / "Person.cpp").read_text()}
    (stored_project / "Person.cpp").write_text("int Edited;\n")
    assert all("Edited" not in run_fire(stored_project, "report", "--format", name).stdout.decode() for name in FORMATS)
    browser.open_page(write_page(stored_project), "view=source&id=1b3ec11adf62")
    assert "do not hold the source" in browser.find_by_selector("#view").text and len(browser.get_texts(".mark")) == 3
    assert "hit 2: 21 -> 22" in browser.find_by_selector("#detail").text
    assert (stored_project / ".fire/results.db").read_bytes() == before


def test_failed_run_preserves_results(stored_project):
    before = read_report(stored_project, "json")["experiments"]
    # This opens the store for writing, and then fails at the build.
    run_fire(stored_project, "run", "--build", "false", expected_status=3)
    report = read_report(stored_project, "json")
    assert report["experiments"] == before
    assert "does not build" in report["summary"]["failure"]
    run_fire(stored_project, "run")
    text = (stored_project / "Person.cpp").read_text()
    (stored_project / "Person.cpp").unlink()
    assert read_sources(stored_project) == {"Person.cpp": text}


def test_a_shard_without_sources_merges(stored_project):
    with open_store(stored_project) as store:
        store.execute("UPDATE facts SET value = '1/1' WHERE name = 'shard'")
    run_fire(stored_project, "merge", ".fire", "--results", "all")
    assert read_report(stored_project, "stryker", "--results", "all") == read_report(stored_project, "stryker")


def test_corrupt_timeline_is_rejected(bank, tmp_path):
    with open_store(copy_results(bank, tmp_path)) as store:
        store.execute("""UPDATE verdicts SET curves = '{"Before": [{"time": [1]}]'""")
    assert b"the store is corrupt" in run_fire(tmp_path, "report", "--format", "html", expected_status=2).stderr
