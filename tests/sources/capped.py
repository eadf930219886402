"""Runs `kee` commands, each in a fork under a cap on memory and CPU time.

Each line of stdin is a command's arguments in JSON. Each reply is its exit code and its output.
"""

import json
import os
import resource
import sys
import tempfile
from importlib import import_module

import psutil

from kee.cli import main

MEGABYTES, SECONDS = 400, 10

# Loaded once, so that the caps are on the work alone.
for module in ("kee.ingest.sources", "kee.embeddings.retrofitting", "kee.embeddings.numbering", "rdflib"):
    import_module(module)


def run(arguments):
    room = psutil.Process().memory_info().data + (MEGABYTES << 20)
    resource.setrlimit(resource.RLIMIT_DATA, (room, room))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    try:
        main(arguments, prog_name="kee")
    except SystemExit as end:
        os._exit(end.code)  # sooner than unloading every module


for request in sys.stdin:
    with tempfile.TemporaryFile("w+") as output:
        if not (child := os.fork()):
            for stream in (1, 2):
                os.dup2(output.fileno(), stream)
            run(json.loads(request))
        _, status = os.waitpid(child, 0)
        output.seek(0)
        print(json.dumps([os.waitstatus_to_exitcode(status), output.read()]), flush=True)
