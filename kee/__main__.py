"""The `kee` program."""

import signal


def run() -> None:
    # Until click can word a Ctrl-C, Python would print the imports under way as a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from kee.cli import main

    signal.signal(signal.SIGINT, handler)
    main(prog_name="kee")


if __name__ == "__main__":
    run()
