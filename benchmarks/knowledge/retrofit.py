"""Retrofitting another tool's vectors: scores with the pairs held out, and time against vocabulary.

    KEE_DATA=DATA python benchmarks/knowledge/retrofit.py FOLDER [--vectors en_core_web_lg]

A time is that of the whole command, from starting Python to the stored model.
"""

import subprocess
import sys
import time

from bench import HOLD_OUT, TEST, TUNING, argument_parser, print_header, print_row, public_workspace

from kee.embeddings.vector_export import write_vector_file
from kee.progress import SILENT

SETS = TEST | TUNING


def retrofit(workspace, vectors, model, *options):
    command = [
        sys.executable,
        "-m",
        "kee",
        "retrofit",
        vectors,
        "--workspace",
        workspace.path,
        "--model",
        model,
    ]
    held = [f"--hold-out={name}" for name in HOLD_OUT]
    started = time.perf_counter()
    subprocess.run([*command, *held, *options], check=True, capture_output=True)
    return f"{time.perf_counter() - started:.1f}"


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--vectors", default="en_core_web_lg")
    parser.add_argument("--methods", nargs="*", default=["constraints", "faruqui", "numberbatch"])
    parser.add_argument("--parts", nargs="*", type=int, default=[4, 2, 1], help="1/N of the words are timed")
    options = parser.parse_args()
    workspace = public_workspace(options.folder)
    print_header("Method", *SETS, "Seconds")
    for method in ("unchanged", *options.methods):
        choice = "--kb=none" if method == "unchanged" else f"--method={method}"
        seconds = retrofit(workspace, options.vectors, method, choice)
        print_row(
            method,
            *(workspace.evaluate(dataset=data, model=method).spearman for data in SETS.values()),
            seconds,
        )
    print_header("Words", "Seconds")
    source, path = workspace.vectors("unchanged"), workspace.path / "part.bin"
    for size in (len(source.words) // parts for parts in options.parts):
        write_vector_file(path, source.words[:size], source.matrix[:size], "word2vec-binary", SILENT)
        print_row(f"{size:,}", retrofit(workspace, path, "part"))


if __name__ == "__main__":
    main()
