"""Retrofitting another tool's vectors: scores with the pairs held out.

    KEE_DATA=DATA python benchmarks/knowledge_retrofit.py FOLDER [--vectors en_core_web_lg]

A time is that of the whole command, from starting Python to the stored model.
"""

from knowledge_data import HOLD_OUT, TEST, TUNING, argument_parser, public_workspace
from measuring import KEE, measure, print_header, print_row

SETS = TEST | TUNING


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--vectors", default="en_core_web_lg")
    parser.add_argument("--methods", nargs="*", default=["constraints", "faruqui", "numberbatch"])
    options = parser.parse_args()
    workspace = public_workspace(options.folder)
    shared = f"--workspace={workspace.path}", *(f"--hold-out={name}" for name in HOLD_OUT)
    print_header("Method", *SETS, "Seconds")
    for method in ("unchanged", *options.methods):
        choice = "--kb=none" if method == "unchanged" else f"--method={method}"
        cost = measure(*KEE, "retrofit", options.vectors, choice, f"--model={method}", *shared)
        print_row(
            method,
            *(workspace.evaluate(dataset=data, model=method).spearman for data in SETS.values()),
            f"{cost.seconds:.1f}",
        )


if __name__ == "__main__":
    main()
