"""Time the graph on a ConceptNet dump, such as the one that make_conceptnet_dump.py writes.

    python benchmarks/graph.py DUMP FOLDER [ingest] [load] [recipe] [paths] [vocabulary] [constraints] [same]

With no step named, all run in that order. FOLDER keeps the graphs, so later steps can be run again alone.
A step that needs Neo4j starts its own, with kee's default memory, and stops it.
"""

import argparse
import shutil
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import neo4j
import numpy as np
import pyarrow.compute as pc
from measuring import KEE, measure

from kee import Workspace
from kee.files import file_hash
from kee.graph.fact_files import read_facts
from kee.graph.quoting import quoted
from kee.graph.schema import edge_groups, node_names
from kee.graph.settings import ServerSettings
from kee.vectors import Vectors

RECIPE_BATCH = 10_000
LINKS = 1_650_000  # with the orderings between them, a little over 1.7M constraints
COMMON_WORDS, PAIRS = 5_000, 300
HUBS, HUB_PAIRS = 100, 50


def kee(folder, *arguments):
    """Wall seconds, and peak memory in GB."""
    cost = measure(*KEE, "--workspace", folder / "kee", *arguments)
    return cost.seconds, cost.megabytes / 1e3


@contextmanager
def server(home, fresh=False):
    owner = Workspace(home)
    if fresh:
        shutil.rmtree(home / "neo4j", ignore_errors=True)
    try:
        yield owner.neo4j_start(ServerSettings(bolt_port=0, http_port=0))
    finally:
        owner.neo4j_stop()


def stored_facts(folder):
    return read_facts(folder / "kee" / "knowledge" / "conceptnet.parquet")


def names_by_degree(folder):
    counts = pc.value_counts(node_names(stored_facts(folder), "Word"))
    return counts.field("values").take(np.argsort(-counts.field("counts").to_numpy(), kind="stable"))


def ingest(options):
    unpacking = measure("sh", "-c", 'gzip -dc "$0" > /dev/null', options.dump).seconds
    seconds, memory = kee(options.folder, "ingest", "--kb", "conceptnet", "--source", options.dump)
    print(f"gzip -dc {unpacking:.1f} s; kee {seconds:.1f} s ({seconds / unpacking:.2f}x), {memory:.2f} GB")


def load(options):
    """From parsed facts to a graph that answers, which is the part that the recipe does too."""
    facts = stored_facts(options.folder)
    with (
        server(options.folder / "kee", fresh=True) as status,
        Workspace(options.folder / "kee", status.bolt)._connect() as store,
    ):
        start = time.perf_counter()
        store.replace("conceptnet", facts, {})
        print(f"Neo4j, kee's load: {len(facts):,} facts in {time.perf_counter() - start:.1f} s")


def recipe_batches(facts):
    yield "CREATE CONSTRAINT FOR (w:Word) REQUIRE w.name IS UNIQUE", []
    names = pc.unique(node_names(facts, "Word"))
    for row in range(0, len(names), RECIPE_BATCH):
        yield ("UNWIND $rows AS name MERGE (:Word {name: name})", names[row : row + RECIPE_BATCH].to_pylist())
    for group in edge_groups(facts):
        query = (
            "UNWIND $rows AS row MATCH (a:Word {name: row.head}) MATCH (b:Word {name: row.tail}) "
            f"MERGE (a)-[r:{quoted(group.relation)} {{kb: 'conceptnet'}}]->(b) "
            "SET r.weight = row.weight, r.count = row.count"
        )
        yield from ((query, batch.to_pylist()) for batch in group.edges.to_batches(RECIPE_BATCH))


def recipe(options):
    facts = stored_facts(options.folder)
    with server(options.folder / "recipe", fresh=True) as status:
        auth = status.username, Path(status.password_file).read_text()
        with closing(neo4j.GraphDatabase.driver(status.bolt, auth=auth, database="neo4j")) as driver:
            start = time.perf_counter()
            for query, rows in recipe_batches(facts):
                driver.execute_query(query, rows=rows)
            seconds = time.perf_counter() - start
    print(f"Neo4j, UNWIND with MERGE: {len(facts):,} facts in {seconds:.1f} s")
    shutil.rmtree(options.folder / "recipe")


def paths(options):
    """Each set of pairs has a new finder, which starts with no word remembered. Nothing is warmed up."""
    names, random, found = names_by_degree(options.folder), np.random.default_rng(1), {}
    words = names.filter(pc.invert(pc.match_substring(names, " ")))[:COMMON_WORDS].to_pylist()
    sets = {
        f"{count} pairs of the {common:,} commonest words": random.choice(words[:common], (count, 2)).tolist()
        for common, count in ((COMMON_WORDS, PAIRS), (HUBS, HUB_PAIRS))
    }
    with server(options.folder / "kee") as status:
        for engine, address in (("embedded", "embedded"), ("Neo4j", status.bolt)):
            for title, pairs in sets.items():
                times = [time.perf_counter()]
                with Workspace(options.folder / "kee", address).path_finder() as finder:
                    times.append(time.perf_counter())
                    for pair in pairs:
                        found.setdefault(engine, []).append(finder.paths(*pair))
                        times.append(time.perf_counter())
                opening, *searches = np.diff(times) * 1000
                median, tail, worst = np.percentile(searches, [50, 95, 100])
                print(
                    f"paths, {engine}, {title}: opened in {opening:.0f} ms; "
                    f"median {median:.1f} ms, 95% within {tail:.1f} ms, worst {worst:.0f} ms"
                )
    joined = np.mean([bool(each.paths) for each in found["embedded"]])
    print(f"{joined:.0%} of pairs have a path; the engines agree: {found['embedded'] == found['Neo4j']}")


def write_constraints(options, engine, address):
    out = options.folder / f"{engine}.txt"
    arguments = "constraints", "--out", out, "--graph", address
    seconds, memory = kee(options.folder, *arguments)
    lines = out.read_bytes().count(b"\n")
    print(f"constraints, {engine}: {lines:,} in {seconds:.1f} s, {memory:.2f} GB")
    return file_hash(out)


def vocabulary(options):
    """The fewest of the commonest terms that hold LINKS facts. Only a model's words matter here."""
    names, facts = names_by_degree(options.folder), stored_facts(options.folder)
    rarer_end = np.maximum(*(pc.index_in(facts[end], names).to_numpy() for end in ("head", "tail")))
    words = names[: np.sort(rarer_end)[min(LINKS, len(facts)) - 1] + 1].to_pylist()
    print(f"vocabulary: {len(words):,} terms")
    model = Vectors(words, np.zeros((len(words), 1), np.float32), np.arange(len(words), 0, -1))
    model.save(options.folder / "kee" / "models" / "default" / "model.json")


def constraints(options):
    write_constraints(options, "embedded", "embedded")


def same(options):
    with server(options.folder / "kee") as status:
        theirs = write_constraints(options, "Neo4j", status.bolt)
    print(f"the two files are the same: {theirs == file_hash(options.folder / 'embedded.txt')}")


def main():
    steps = {step.__name__: step for step in (ingest, load, recipe, paths, vocabulary, constraints, same)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("steps", nargs="*", type=steps.get, default=steps.values())
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for step in options.steps:
        step(options)


if __name__ == "__main__":
    main()
