"""Generates a large result store by replicating a real campaign's rows."""

import contextlib
import hashlib
import sqlite3
from pathlib import Path


def replicate_results(results_directory: Path, output_directory: Path, experiment_count: int) -> None:
    """Writes `experiment_count` experiments: copies of those in `results_directory`, with new ids and paths."""
    output_directory.mkdir(parents=True)
    with contextlib.closing(sqlite3.connect(output_directory / "results.db")) as store:
        with contextlib.closing(
            sqlite3.connect(f"{(results_directory / 'results.db').resolve().as_uri()}?mode=ro", uri=True)
        ) as original_store:
            original_store.backup(store)
        store.create_function("renamed", 2, lambda id, copy: hashlib.sha1(f"{id}{copy}".encode()).hexdigest()[:12])
        (original_count,) = store.execute("SELECT count(*) FROM plan").fetchone()
        column_expressions = {
            "id": "renamed(id, :copy)",
            "fault": "renamed(fault, :copy)",
            "file": "'copy' || :copy || '/' || file",
        }
        for table in ["plan", "edits", "verdicts", "sources"]:
            columns = [column_expressions.get(row[1], row[1]) for row in store.execute(f"PRAGMA table_info({table})")]
            (last_rowid,) = store.execute(f"SELECT max(rowid) FROM {table}").fetchone()
            store.executemany(
                f"INSERT INTO {table} SELECT {', '.join(columns)} FROM {table} WHERE rowid <= :last",
                [{"copy": copy, "last": last_rowid} for copy in range(1, -(-experiment_count // original_count))],
            )
        store.execute(
            "DELETE FROM plan WHERE rowid NOT IN (SELECT rowid FROM plan ORDER BY rowid LIMIT ?)", [experiment_count]
        )
        store.executemany("REPLACE INTO facts VALUES(?, ?)", [("planned", str(experiment_count)), ("population", "0")])
        store.commit()
