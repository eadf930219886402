"""Time every command and its Python twin, on a small input, a usual one and one ten times that.

    python benchmarks/breadth.py WORK [--seed N] [--only PATTERN]

Inputs are generated from the seed. Only the language models and Neo4j are downloaded. WORK needs 7 GB; it
keeps the inputs and each result as it comes, so a second run does what is missing, or with --again, all.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import sys
import time
from functools import cached_property
from pathlib import Path

from breadth_cases import CASES, GROUPS, INPUTS, LARGE, PIPELINE, RECIPES, SIZES, SMALL, USUAL
from measuring import KEE, CommandFailed, measure, print_table

from kee import Workspace
from kee.cli import main as kee
from kee.graph.settings import ServerSettings

MODES = COMMAND, TWIN = ("command", "twin")
HERE = Path(__file__).absolute().parent
LEAST_DIFFERENCE = 0.3
"""Seconds. A smaller difference between two runs is too uncertain to divide by."""
LEGEND = """\
Seed {seed}, one run each. A command is timed as a whole process. Its twin is timed from call to return in
a new process, with the imports that the call makes, and a look-up's twin again. MB is the peak resident
memory of the process tree, mapped files included and Neo4j's server not. A pair of figures is for the small
input and {times} times the usual. Growth is the time that the large input adds to the small one's, over the
time that the usual one adds: {times} is linear. It is left out where the usual one adds under {least} s."""


def untimed_commands():
    names = [
        f"{name} {inner}".strip()
        for name, command in kee.commands.items()
        for inner in getattr(command, "commands", [""])
    ]
    return [name for name in names if not any(f"{case} ".startswith(f"{name} ") for case in CASES)]


class Bench:
    """The inputs, workspaces and results of one size."""

    def __init__(self, work, size, seed, times):
        self.size, self.seed, self.times = size, seed, times
        self.folder = work.absolute() / f"seed-{seed}" / (f"{size}-{times}" if size == LARGE else size)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._file = self.folder / "results.jsonl"
        lines = self._file.read_text().splitlines() if self._file.exists() else []
        self.results = {(result["name"], result["mode"]): result for result in map(json.loads, lines)}
        self.server = Workspace(self.folder / "server")

    def amount(self, source):
        return {SMALL: source.small, USUAL: source.usual, LARGE: source.usual * self.times}[self.size]

    @cached_property
    def words(self):
        self._generate("words.json", "probes", 0)
        return json.loads((self.folder / "words.json").read_text())

    def run(self, case, mode, timed=True):
        for name in case.needs:
            if not any((name, either) in self.results for either in MODES):
                self.run(CASES[name], COMMAND)
        self._provide(case.command)
        for folder in case.fresh:
            shutil.rmtree(self.folder / folder, ignore_errors=True)
        place = {"KEE_WORKSPACE": case.workspace, "KEE_GRAPH": self._graph(case)}
        if case.workspace == "new":
            place["NUMBA_CACHE_DIR"] = "new/numba"
        # Python then keeps kee's bytecode, as it has after a pip install.
        options = {"cwd": self.folder, "env": {**os.environ, **place, "PYTHONDONTWRITEBYTECODE": ""}}
        if mode == COMMAND:
            cost, calls = measure(*KEE, *shlex.split(case.command.format(**self.words)), **options), {}
        else:
            cost = measure(sys.executable, HERE / "breadth.py", ".", "--twin", case.name, **options)
            calls = json.loads(cost.output)
        if not timed:
            return
        figures = {"seconds": cost.seconds, "cpu_seconds": cost.cpu_seconds, "megabytes": cost.megabytes}
        self.results[case.name, mode] = result = {"name": case.name, "mode": mode, **figures, **calls}
        with self._file.open("a") as stream:
            print(json.dumps(result), file=stream)
        told = f"{result['seconds']:7.2f} s {cost.cpu_seconds:7.2f} CPU s {cost.megabytes:6.0f} MB"
        print(f"{told}  {self.size:5} {mode:7} {case.name[:90]}", file=sys.stderr)

    def _graph(self, case):
        """Also brings the server to the state in which the case finds it."""
        if case.command.startswith("neo4j start"):
            self.server.neo4j_stop()
        elif case.workspace == "server":
            return self.server.neo4j_start(ServerSettings(bolt_port=0, http_port=0)).bolt
        return "embedded"

    def _provide(self, text):
        for name in re.findall(r"[\w.-]+", text):
            if name in INPUTS:
                self._generate(name, INPUTS[name].kind, self.amount(INPUTS[name]))
            elif name in RECIPES:
                (self.folder / name).write_text(RECIPES[name])
                self._provide(RECIPES[name])

    def _generate(self, name, kind, amount):
        """In another process, since this one's memory would count towards every command's."""
        if not (self.folder / name).exists():
            measure(sys.executable, HERE / "breadth_inputs.py", self.folder / name, kind, amount, self.seed)


def call_twin(case):
    """As a program would: in a new process, where the first call also imports what it needs."""
    workspace, words, calls = Workspace(), json.loads(Path("words.json").read_text()), {}
    for key in ("seconds", "again")[: 1 + case.look_up]:
        started = time.perf_counter()
        case.twin(workspace, **words)
        calls[key] = time.perf_counter() - started
    print(json.dumps(calls))


def run_all(benches, chosen, modes, again):
    """Returns the failures. Each command runs once; the twins leave out the usual size."""
    failures = []
    for bench in benches:
        try:
            for cases in GROUPS.values():
                for mode, case in ((mode, case) for mode in modes for case in cases):
                    runs = mode == COMMAND or (case.twin and bench.size != USUAL)
                    wanted = runs and case in chosen and bench.size in case.sizes
                    if wanted and (again or (case.name, mode) not in bench.results):
                        try:
                            bench.run(case, mode)
                        except CommandFailed as failure:
                            failures.append(case.name)
                            print(failure, file=sys.stderr)
        finally:
            bench.server.neo4j_stop()
    return failures


def growth(small, usual, large):
    if None in (small, usual, large) or usual - small < LEAST_DIFFERENCE:
        return ""
    return f"{(large - small) / (usual - small):.1f}"


def row(case, benches):
    def figures(mode, key, sizes):
        return [benches[size].results.get((case.name, mode), {}).get(key) for size in sizes]

    def cell(values, digits=None):
        texts = (
            "-" if one is None else f"{one:,.{(one < 100) + (one < 10) if digits is None else digits}f}"
            for one in values
        )
        return " / ".join(texts) if any(values) else ""

    ends, seconds = (SMALL, LARGE), figures(COMMAND, "seconds", SIZES)
    again = [one and one * 1000 for one in figures(TWIN, "again", ends)]
    shown = re.sub(r'".*count.*"', "COUNTING", case.name)
    shown = re.sub(r" --(question|out|model|bolt-port) .*", "", re.sub(r'".*"', "NEIGHBOURS", shown))
    return [
        f"`{re.sub(r'{([a-z]+)2?}', lambda match: match[1].upper(), shown)}`",
        *(cell([one]) for one in seconds),
        growth(*seconds),
        cell(figures(COMMAND, "megabytes", ends), 0),
        cell(figures(TWIN, "seconds", ends)),
        cell(again, 0),
        cell(figures(TWIN, "megabytes", ends), 0),
    ]


def print_tables(benches, chosen):
    large = f"{benches[LARGE].times} times"
    inputs = (
        (f"`{name}`", *(f"{bench.amount(source):,}" for bench in benches.values()), source.unit, source.why)
        for name, source in INPUTS.items()
    )
    print_table(("Input", "Small", "Usual", large, "Of", "The usual size"), inputs)
    header = "Small, s", "Usual, s", f"{large}, s", "Growth", "MB", "Twin, s", "Twin again, ms", "Twin, MB"
    for title, cases in GROUPS.items():
        if rows := [row(case, benches) for case in cases if case in chosen]:
            print_table((title, *header), rows)
    print(LEGEND.format(seed=benches[LARGE].seed, times=benches[LARGE].times, least=LEAST_DIFFERENCE))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a regular expression, sought in 'GROUP: COMMAND'")
    parser.add_argument("--sizes", nargs="*", choices=SIZES, default=SIZES, help="none prints what is saved")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--times", type=int, default=10, help="the large input, in usual ones")
    parser.add_argument("--again", action="store_true", help="also run what has a saved result")
    parser.add_argument("--twin", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.twin:
        return call_twin(CASES[options.twin])
    if missing := untimed_commands():
        sys.exit(f"No row times {', '.join(missing)}. Add one to breadth_cases.py.")
    chosen = [
        case
        for title, cases in GROUPS.items()
        for case in cases
        if re.search(options.only, f"{title}: {case.name}")
    ]
    benches = {size: Bench(options.work, size, options.seed, options.times) for size in SIZES}
    if options.sizes and not options.only:  # compiles the kernels, which only the starter's row is to pay for
        benches[SMALL].run(CASES[PIPELINE], COMMAND, timed=False)
    failures = run_all([benches[size] for size in options.sizes], chosen, options.modes, options.again)
    print_tables(benches, chosen)
    if failures:
        sys.exit(f"These failed: {'; '.join(dict.fromkeys(failures))}")


if __name__ == "__main__":
    main()
