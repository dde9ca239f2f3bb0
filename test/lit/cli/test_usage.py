# RUN: %{pytest}
"""--help, man pages, completion, colour and progress."""

import re
import shlex
from pathlib import Path

import pytest
from conftest import SHARE, SOURCE, run_command, run_on_terminal


def get_help(command):
    result = run_command(*command.split(), "--help")
    assert result.returncode == 0
    return result.stdout


def list_commands(command):
    subcommand_section = get_help(command).partition("Subcommands:\n")[2].partition("\n\n")[0]
    return [command] + [
        candidate
        for name in re.findall(r"^  (\w+)", subcommand_section, re.M)
        for candidate in list_commands(f"{command} {name}")
    ]


COMMANDS = list_commands("fire") + ["fire-rewrite"]


def get_options(command):
    return set(re.findall(r"^  (?:-\w,)?(-[-\w]+)", get_help(command), re.M)) - {"--version"}


def get_completions(program, *arguments):
    return [line.split("\t")[0] for line in run_command(program, "--complete", *arguments).stdout.splitlines()]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_examples_use_existing_options(command):
    examples = get_help(command).partition("Example:\n")[2].strip().splitlines()
    assert examples
    for example in examples:
        arguments = shlex.split(example.split(" | ")[0].split(" -- ")[0])
        example_command = max(
            (candidate for candidate in COMMANDS if arguments[: len(candidate.split())] == candidate.split()), key=len
        )
        assert example_command.startswith(command)
        known_options = re.findall(r"(?:^  |,)(-[-\w]+)", get_help(example_command), re.M)
        assert {argument.split("=")[0] for argument in arguments if argument.startswith("-")} <= set(known_options)


@pytest.mark.parametrize("command", COMMANDS)
def test_man_page_and_completion_have_every_option(command):
    page = run_command("groff", "-man", "-Tascii", "-ww", "-P-cbou", SHARE / f"man/man1/{command.replace(' ', '-')}.1")
    assert not page.stderr
    assert "EXAMPLE" in page.stdout
    assert get_options(command) - {"--help"} <= set(re.findall(r"-[-\w]+", page.stdout))
    assert get_options(command) == set(get_completions(*command.split(), "-"))


def test_command_list_includes_nested_subcommands():
    assert {"fire run", "fire trace synth"} <= set(COMMANDS)


def test_completion_depends_on_context():
    assert get_completions("fire", "trace", "") == ["compare", "record", "synth"]
    assert get_completions("fire", "trace", "compare", "--j") == ["--json"]
    assert get_completions("fire", "run", "--tests", "--models", "") == [":files"]
    assert get_completions("fire", "monitor", "--", "ls", "-") == [":files"]
    assert get_completions("fire", "run", "--jobs", "") == []


# Each shell receives a line followed by Tab and Enter. The wrapper function
# `fire` records its arguments.
SHELLS = {
    "bash": ["bash", "--rcfile", "start", "-i"],
    "zsh": ["zsh", "-d", "-i"],
}
EXPECTED_COMPLETIONS = {
    "fire tr": "trace",
    "fire trace sy": "trace|synth",
    "fire run --fail-u": "run|--fail-under",
    "fire run --sandbox lan": "run|--sandbox|landlock",
    "fire run --sandbox=lan": "run|--sandbox=landlock",
    "fire run --models sleep,rela": "run|--models|sleep,relational",
    "fire run --tests 'make check' --fre": "run|--tests|make check|--fresh",
    "fire run my": "run|my faults.yaml",
    "fire run --root=pro": "run|--root=project",
}


@pytest.fixture
def completion_files():
    Path("my faults.yaml").touch()
    Path("project").touch()


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, completion_files):
    wrapper = """fire() {
      if [ "$1" = --complete ]; then command fire "$@"; else (IFS='|'; echo "$*" >>ran); fi
    }\n"""
    Path("start").write_text(f"{wrapper}source {shlex.quote(str(SHARE))}/bash-completion/completions/fire")
    Path(".zshrc").write_text(
        f"{wrapper}fpath+=({shlex.quote(str(SHARE))}/zsh/vendor-completions)\nautoload compinit && compinit -uD"
    )
    run_on_terminal(*SHELLS[shell], input_text="".join(f"{line}\t\n" for line in EXPECTED_COMPLETIONS) + "exit\n")
    assert Path("ran").read_text().splitlines() == list(EXPECTED_COMPLETIONS.values())


def test_fish_completes(completion_files):
    script = "source $argv[1]; for line in $argv[2..]; complete -C $line; end"
    result = run_command(
        "fish", "--no-config", "-c", script, SHARE / "fish/vendor_completions.d/fire.fish", *EXPECTED_COMPLETIONS
    )
    assert [line.split("\t")[0] for line in result.stdout.splitlines()] == [
        arguments.split("|")[-1] for arguments in EXPECTED_COMPLETIONS.values()
    ]


def test_colour_needs_a_terminal():
    assert "\x1b[31merror:" in run_on_terminal("fire", "nothing", NO_COLOR="")
    assert "\x1b" not in run_on_terminal("fire", "nothing", NO_COLOR="1")
    assert "\x1b" not in run_on_terminal("fire", "nothing", TERM="dumb")
    assert "\x1b" not in run_command("fire", "nothing").stderr


@pytest.mark.parametrize(
    "command, progress",
    [
        (["run", SOURCE / "examples/person/fire.yaml", "--fresh"], "3/3, 2 caught"),
        (["compare", "--old", "true", "--new", "true", "--max-runs", "2"], "pair 2"),
    ],
)
def test_progress_needs_a_terminal(command, progress):
    assert progress in run_on_terminal("fire", *command)
    piped = run_command("fire", *command)
    for output in piped.stdout + piped.stderr, run_on_terminal("fire", *command, TERM="dumb"):
        assert progress not in output and "\x1b" not in output
