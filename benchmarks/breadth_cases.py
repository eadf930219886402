"""The rows of breadth.py: each command with its twin, and the inputs that they read."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kee.embeddings.retrofit_settings import RetrofitSettings
from kee.graph.settings import ServerSettings

SIZES = SMALL, USUAL, LARGE = ("small", "usual", "large")


class Input(NamedTuple):
    kind: str
    """The method of breadth_inputs.Generator that makes it."""
    small: int
    usual: int
    unit: str
    why: str


SHORT = "Less than users bring, to keep the run short"
INPUTS = {
    "thesaurus.csv": Input("thesaurus", 500, 100_000, "facts", "A large in-house thesaurus"),
    "conceptnet.csv.gz": Input(
        "conceptnet",
        1000,
        380_000,
        "facts",
        "WordNet's size; ten times it is English ConceptNet with WordNet",
    ),
    "corpus.txt": Input("text", 50_000, 5_000_000, "words", "A firm's own documents, or 60 books"),
    "books.txt": Input(
        "text",
        20_000,
        500_000,
        "words",
        f"{SHORT}: the starter's corpus",
    ),
    "vectors.txt": Input(
        "text_vectors", 1000, 50_000, "words", "300 dimensions; ten times it is Numberbatch's size"
    ),
    "vectors.bin": Input("binary_vectors", 1000, 50_000, "words", "The same"),
    "pairs.tsv": Input("pairs", 100, 1000, "pairs", "SimLex-999"),
    "pronouns.jsonl": Input("pronouns", 10, 300, "problems", "WSC273"),
    "questions.jsonl": Input("questions", 10, 300, "questions", "A test set of one's own"),
    "causes.xml": Input("causes", 10, 500, "problems", "COPA"),
    "fit-pronouns.jsonl": Input("pronouns", 50, 1300, "problems", "DPR's training set"),
    "fit-questions.jsonl": Input("questions", 50, 300, "questions", f"{SHORT}: MCScript has 9,731"),
    "chapter.txt": Input("text", 100, 10_000, "words", "A long chapter; ten times it is a novel"),
    "story.txt": Input("text", 30, 200, "words", "An MCScript story"),
    "few-pronouns.jsonl": Input("pronouns", 3, 4, "problems", f"{SHORT}, with large models"),
    "few-questions.jsonl": Input("questions", 1, 2, "questions", "The same"),
    "paragraph.txt": Input("text", 15, 40, "words", "The same"),
}
RECIPES = {
    "pipeline.toml": """
        [ingest.causecom]
        [train]
        corpus = "books.txt"
        [fit]
        dataset = "fit-pronouns.jsonl"
        [evaluate]
        datasets = ["pairs.tsv", "pronouns.jsonl"]
    """,
    "experiment.toml": """
        seeds = 1
        corpora = { books = "books.txt" }
        knowledge = { text-only = "none", causecom = "causecom" }
        evaluate = { datasets = ["pairs.tsv", "pronouns.jsonl"], solvers = ["ussm"] }
    """,
}


class Case(NamedTuple):
    command: str
    """After `kee`. {hub} and the like are words of the inputs; the twin gets them as keywords."""
    twin: Callable | None
    """None where another row times it."""
    workspace: str = "own"
    """In "new", Numba's cache is empty too, as at a first use."""
    needs: tuple[str, ...] = ()
    """Commands that must have run in that workspace."""
    fresh: tuple[str, ...] = ()
    """Folders deleted first, so that nothing is reused."""
    look_up: bool = False
    """The twin is called twice."""
    sizes: tuple[str, ...] = SIZES
    on_neo4j: bool = False

    @property
    def name(self):
        return self.command + " --graph BOLT" * self.on_neo4j


WORDNET = "ingest --kb wordnet --source starter"
CAUSECOM = "ingest --kb causecom"
THESAURUS = "ingest --kb thesaurus --source thesaurus.csv"
CONCEPTNET = "ingest --kb conceptnet --source conceptnet.csv.gz"
TRAIN = "train corpus.txt"
RETROFIT = "retrofit vectors.txt --model retrofitted"
NKAM = "fit --solver nkam --dataset fit-pronouns.jsonl"
READER = "fit --solver reader --dataset fit-questions.jsonl --epochs 1 --members 1"
ELIRF = "fit --solver elirf --dataset fit-questions.jsonl --epochs 1"
PIPELINE = "pipeline pipeline.toml"
NEIGHBOURS = "MATCH (a:Word {{name: '{hub}'}})-[r:IsA]-(b) RETURN b.name ORDER BY b.name LIMIT 20"
COUNTING = "MATCH (a:Word)-[:Synonym]->(b:Word) RETURN b.name, count(*) AS n ORDER BY n DESC LIMIT 10"
ASKING = "--question 'What did they do?' --choice {word} --choice {word2}"
ENDS = SMALL, LARGE


def graph_look_ups(**where):
    return [
        Case("stats", lambda w, **_: w.stats(), **where),
        Case("paths {word} {word2}", lambda w, word, word2, **_: w.paths(word, word2), **where),
        Case("paths {hub} {hub2}", lambda w, hub, hub2, **_: w.paths(hub, hub2), **where),
        Case(f'query "{NEIGHBOURS}"', lambda w, **words: w.query(NEIGHBOURS.format(**words)), **where),
    ]


def retrofit(method):
    return Case(
        f"retrofit vectors.bin --method {method} --model other",
        lambda w, **_: w.retrofit("vectors.bin", settings=RetrofitSettings(method=method), model="other"),
        needs=(THESAURUS,),
    )


def fit(command, workspace="own", needs=(TRAIN,), fresh=(), **options):
    _, _, solver, _, dataset, *_ = command.split()
    return Case(command, lambda w, **_: w.fit(solver, dataset, **options), workspace, needs, fresh)


def evaluate(solver, dataset, *needs):
    command = f"evaluate --solver {solver} --dataset {dataset}"
    return Case(command, lambda w, **_: w.evaluate(solver, dataset), needs=needs)


def resolve(solver, file, *needs):
    command = f"resolve --solver {solver} --file {file}"
    return Case(command, lambda w, **_: w.resolve(file=file, solver=solver), needs=needs)


def answer(solver, story, *needs):
    return Case(
        f"answer --solver {solver} --story {story} {ASKING}",
        lambda w, word, word2, **_: w.answer(Path(story), "What did they do?", [word, word2], solver),
        needs=needs,
    )


def ingest_thesaurus(workspace, **_):
    return workspace.ingest("thesaurus", "thesaurus.csv")


PUBLIC = {"workspace": "public", "needs": (CONCEPTNET,)}
SERVER = {"workspace": "server", "sizes": ENDS}
GROUPS = {
    "The graph": [
        Case(
            CONCEPTNET,
            lambda w, **_: w.ingest("conceptnet", "conceptnet.csv.gz"),
            "public",
            fresh=("public",),
        ),
        Case(WORDNET, lambda w, **_: w.ingest("wordnet", "starter"), **PUBLIC),
        Case(CAUSECOM, lambda w, **_: w.ingest("causecom"), **PUBLIC),
        *graph_look_ups(**PUBLIC, look_up=True),
        Case(f'query "{COUNTING}"', lambda w, **_: w.query(COUNTING), **PUBLIC, look_up=True),
        Case(THESAURUS, ingest_thesaurus, fresh=("own/knowledge",)),
        Case("mine books.txt --out mined.tsv", lambda w, **_: w.mine("books.txt", "mined.tsv")),
    ],
    "Vectors": [
        Case(TRAIN, lambda w, **_: w.train("corpus.txt"), needs=(THESAURUS,), fresh=("own/tokens",)),
        Case("constraints --out pool.txt", lambda w, **_: w.constraints("pool.txt"), needs=(TRAIN,)),
        Case("audit", lambda w, **_: w.audit(), needs=(TRAIN,)),
        Case(RETROFIT, lambda w, **_: w.retrofit("vectors.txt", model="retrofitted"), needs=(THESAURUS,)),
        retrofit("faruqui"),
        retrofit("numberbatch"),
        Case(
            "similar {word} --model retrofitted",
            lambda w, word, **_: w.similar(word, model="retrofitted"),
            needs=(RETROFIT,),
            look_up=True,
        ),
        Case(
            "similar {word} {word2} --model retrofitted",
            lambda w, word, word2, **_: w.similar(word, word2, model="retrofitted"),
            needs=(RETROFIT,),
            look_up=True,
        ),
        Case(
            "export --out exported.txt --model retrofitted",
            lambda w, **_: w.export("exported.txt", model="retrofitted"),
            needs=(RETROFIT,),
        ),
    ],
    "Solvers": [
        fit(NKAM),
        fit(READER, epochs=1, members=1),
        fit(ELIRF, epochs=1),
        Case("evaluate --dataset pairs.tsv", lambda w, **_: w.evaluate(dataset="pairs.tsv"), needs=(TRAIN,)),
        Case(
            "evaluate --dataset pronouns.jsonl --report report.html",
            lambda w, **_: w.evaluate(dataset="pronouns.jsonl", report="report.html"),
            needs=(NKAM,),
        ),
        evaluate("reader", "questions.jsonl", READER),
        Case(
            "evaluate --solver causal --dataset causes.xml",
            lambda w, **_: w.evaluate("causal", "causes.xml"),
            "piped",
            needs=(PIPELINE,),
        ),
        Case(
            "explain 5 --dataset pronouns.jsonl",
            lambda w, **_: w.explain(5, dataset="pronouns.jsonl"),
            needs=(NKAM,),
            look_up=True,
        ),
        resolve("salience", "chapter.txt"),
        answer("reader", "story.txt", READER)._replace(look_up=True),
    ],
    "Large language models": [
        case._replace(sizes=ENDS)
        for case in (
            fit("fit --solver lm --dataset few-pronouns.jsonl", "adapted", (), fresh=("adapted",)),
            evaluate("hybrid", "few-pronouns.jsonl", TRAIN),
            evaluate("lm-reader", "few-questions.jsonl", TRAIN),
            resolve("hybrid", "paragraph.txt", TRAIN),
            answer("lm-reader", "paragraph.txt", TRAIN),
        )
    ],
    "Recipes": [
        Case("pipeline starter", None, "new", fresh=("new",), sizes=(SMALL,)),
        Case(PIPELINE, lambda w, **_: w.pipeline("pipeline.toml"), "piped", fresh=("piped",)),
        Case(
            "experiment experiment.toml --out grid",
            lambda w, **_: w.experiment("experiment.toml", "grid"),
            fresh=("grid",),
        ),
    ],
    "Neo4j": [
        Case(THESAURUS, ingest_thesaurus, **SERVER, on_neo4j=True),
        *graph_look_ups(**SERVER, needs=(f"{THESAURUS} --graph BOLT",), look_up=True, on_neo4j=True),
        Case("neo4j status", lambda w, **_: w.neo4j_status(), **SERVER),
        Case("neo4j stop", lambda w, **_: w.neo4j_stop(), **SERVER),
        Case(
            "neo4j start --bolt-port 0 --http-port 0",
            lambda w, **_: w.neo4j_start(ServerSettings(bolt_port=0, http_port=0)),
            **SERVER,
        ),
    ],
}
CASES = {case.name: case for cases in GROUPS.values() for case in cases}
