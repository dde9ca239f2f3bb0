"""Rewrites, builds and runs small programs, for the tests of fire-rewrite."""

import json
import os
import resource
import select
import shlex
import signal
import struct
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

GCC_DIRECTORY = Path(subprocess.check_output(["g++", "-print-libgcc-file-name"], text=True).strip()).parent
# The commands for C and for C++. Clang gets GCC's standard library and default standards.
GCC = (("gcc",), ("g++",))
CLANG = (("clang", "-std=gnu23"), ("clang++", "-std=gnu++20", f"--gcc-install-dir={GCC_DIRECTORY}"))
OLDEST_GCC = (("gcc-12",), ("g++-12",))
OLDEST_CLANG = (("clang-19",), ("clang++-19",))
HANG = "hang"


def run_checked(command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if result.returncode:
        sys.exit(f"failed in {cwd}: {shlex.join(map(str, command))}\n{result.stderr[:4000]}")
    return result.stdout


@cache
def get_runtime_flags(option):
    return shlex.split(run_checked(["pkg-config", option, "fire-runtime"]))


def list_sources(directory):
    return sorted(path.name for path in directory.iterdir() if path.suffix in (".c", ".cpp"))


def rewrite_sources(root, output_directory, sources, flags, options=()):
    """Returns the site list."""
    run_checked(["fire-rewrite", "--root", ".", "--out", output_directory, *options, *sources, "--", *flags], root)
    return json.loads((output_directory / "fire-sites.json").read_text())


def build_program(tree, sources, compilers, flags, program):
    objects = [f"{program}.{index}.o" for index in range(len(sources))]
    for source, object_file in zip(sources, objects, strict=False):
        compiler = compilers[source.endswith(".cpp")]
        run_checked([*compiler, *flags, *get_runtime_flags("--cflags"), "-c", source, "-o", object_file], tree)
    linker = compilers[any(source.endswith(".cpp") for source in sources)]
    run_checked([*linker, *objects, *flags, *get_runtime_flags("--libs"), "-o", program], tree)
    return program


def set_limits():
    os.setsid()
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def start_program(program, environment, **streams):
    return subprocess.Popen(
        [program],
        cwd=program.parent,
        env=dict(os.environ, **environment),
        stdin=subprocess.DEVNULL,
        preexec_fn=set_limits,
        **streams,
    )


def stop_process(process):
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def run_program(program, timeout=30, **environment):
    """Returns the exit status, or HANG after `timeout` seconds, and the standard output."""
    with tempfile.TemporaryFile() as output_file:
        process = start_program(program, environment, stdout=output_file, stderr=subprocess.DEVNULL)
        with open(os.pidfd_open(process.pid)) as pidfd:
            has_exited = select.select([pidfd], [], [], timeout)[0]
        stop_process(process)
        output_file.seek(0)
        return process.returncode if has_exited else HANG, output_file.read()


def collect_reached_sites(program):
    """Returns the run's result and the ids of the executed sites. runtime/abi/Control.h defines the layout."""
    entry_count, header_capacity = 1 << 15, 1 << 16
    with tempfile.NamedTemporaryFile() as control:
        control.write(struct.pack("IIQ", 0x46495202, 0, entry_count).ljust(header_capacity + 8 * entry_count, b"\0"))
        control.flush()
        result = run_program(program, FIRE_CONTROL=control.name)
        entries = memoryview(Path(control.name).read_bytes()[56:]).cast("Q")
    return result, {f"{entry >> 2:012x}" for entry in entries if entry}


def injects_fault(program, site_id):
    """Returns whether the runtime logs an injection at `site_id`. Stops the program at the first one."""
    process = start_program(
        program, {"FIRE_FAULT": site_id, "FIRE_LOG": "1"}, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    with process.stderr:
        injected = any(f"fire: {site_id}: hit".encode() in line for line in process.stderr)
    stop_process(process)
    return injected
