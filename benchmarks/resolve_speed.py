"""Time and memory of `kee resolve --file --json --rewrite`, a whole process, on the start of a book.

python benchmarks/resolve_speed.py BOOK.txt --solver salience
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from kee.files import stream_text


def measure(file, solver):
    command = [
        sys.executable,
        "-m",
        "kee",
        "resolve",
        "--json",
        "--rewrite",
        "--solver",
        solver,
        "--file",
        file,
    ]
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    output = process.stdout.read()
    _, _, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    return f"{len(json.loads(output)['pronouns']):,} | {cpu:.1f} | {wall:.1f} | {usage.ru_maxrss / 1024:.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--solver", default="salience")
    parser.add_argument("--words", type=int, nargs="+", default=[1_000, 10_000, 30_000, 100_000])
    options = parser.parse_args()
    words = (word for block in stream_text(options.book) for word in re.finditer(r"\S+\s*", block))
    words = [word[0] for word in islice(words, max(options.words))]
    print("| Words | Pronouns | CPU s | Wall s | Peak MB |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for count in options.words:
            file = Path(folder, "book.txt")
            file.write_text("".join(words[:count]), encoding="utf-8", newline="")
            print(f"| {min(count, len(words)):,} | {measure(file, options.solver)} |", flush=True)


if __name__ == "__main__":
    main()
