"""Counts a project's operators with clang-query, independently of FIRE,
and lists those that have no site."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import llvm

OPERATORS = ["==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%"]

# The right operand is bound because clang-query prints only where a node starts.
QUERY = """
set bind-root false
let constant anyOf(constantExpr(), unaryExprOrTypeTraitExpr(), cxxNoexceptExpr())
let outside anyOf(staticAssertDecl(), enumConstantDecl(), varDecl(isConstexpr()), \
  functionDecl(isConsteval()), nonTypeTemplateParmDecl(), \
  varDecl(hasGlobalStorage(), anyOf(hasType(isConstQualified()), hasType(arrayType()))))
match binaryOperator(hasAnyOperatorName({}), unless(isExpansionInSystemHeader()), \
  hasAncestor(functionDecl()), unless(hasAncestor(expr(constant))), \
  unless(hasAncestor(decl(outside))), \
  unless(hasAncestor(typeLoc(unless(hasAncestor(lambdaExpr()))))), \
  hasRHS(expr().bind("right")))
""".format(", ".join(f'"{name}"' for name in OPERATORS))

TRAILING_TRIVIA = re.compile(rb"(?:\s|\\\n|/\*(?:(?!\*/).)*\*/|//[^\n]*\n)+\Z", re.S)
Location = tuple[str, int]


class SourceFile:
    def __init__(self, path: Path) -> None:
        self.text = path.read_bytes()
        self.line_offsets = [0, 0] + [match.end() for match in re.finditer(rb"\n", self.text)]

    def get_line_number(self, offset: int) -> int:
        return self.text.count(b"\n", 0, offset) + 1

    def find_preceding_operator(self, line: int, column: int) -> int | None:
        """Returns the offset of the operator, or None if it is in a macro body."""
        end = self.line_offsets[line] + column - 1
        preceding_text = TRAILING_TRIVIA.sub(b"", self.text[max(end - 400, 0) : end])
        name = next((name for name in OPERATORS if preceding_text.endswith(name.encode())), None)
        return None if name is None else max(end - 400, 0) + len(preceding_text) - len(name)


def run_query(database: Path, unit: str) -> str:
    commands = [argument for line in QUERY.strip().splitlines() for argument in ("-c", line)]
    result = subprocess.run(
        [f"clang-query-{llvm.VERSION}", "-p", database, "--extra-arg=-w", *commands, unit],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if not re.search(r"^\d+ match", result.stdout, re.M):
        raise RuntimeError(f"clang-query failed on {unit}:\n{result.stdout[-500:]}{result.stderr[-500:]}")
    return result.stdout


def count_operators(root: Path, database: Path, sites: list[dict]) -> tuple[int, list[str]]:
    """Returns the number of operators below `root`, and file:line of each without a site."""
    entries = json.loads((database / "compile_commands.json").read_text())
    unit_directories = {str(Path(entry["directory"], entry["file"]).resolve()): entry["directory"] for entry in entries}
    units = [unit for unit in unit_directories if Path(unit).is_relative_to(root) and Path(unit).exists()]
    with ThreadPoolExecutor(cpu_count()) as pool:
        outputs = list(pool.map(lambda unit: run_query(database, unit), units))

    sources: dict[str, SourceFile] = {}
    operators: set[Location] = set()
    for unit, output in zip(units, outputs, strict=False):
        for name, line, column in set(re.findall(r'^(.+):(\d+):(\d+): note: "right" binds', output, re.M)):
            path = Path(unit_directories[unit], name).resolve()
            if not path.is_relative_to(root):
                continue
            file = str(path.relative_to(root))
            if file not in sources:
                sources[file] = SourceFile(path)
            offset = sources[file].find_preceding_operator(int(line), int(column))
            if offset is not None:
                operators.add((file, offset))

    covered_locations = {
        (site["file"], sources[site["file"]].line_offsets[site["line"]] + site["column"] - 1)
        for site in sites
        if site["file"] in sources
        and site.get("model") in ("relational", "arithmetic")
        and site.get("switchable", True)
    }
    return len(operators), [
        f"{file}:{sources[file].get_line_number(offset)}" for file, offset in sorted(operators - covered_locations)
    ]
