"""The `kee` program."""

import gc
import signal


def run() -> None:
    # Until click can word a Ctrl-C, Python would print the imports under way as a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()  # what the imports make lives to the end, so no collection need look at it
    from kee.cli import main

    gc.freeze()
    # Full collections during the imports of torch and Numba would cost half a second.
    gc.set_threshold(50_000, 20, 20)
    gc.enable()
    signal.signal(signal.SIGINT, handler)
    main(prog_name="kee")


if __name__ == "__main__":
    run()
