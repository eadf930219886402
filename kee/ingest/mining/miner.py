"""One run of `kee mine`."""

import csv
import hashlib
import io
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kee.causality import causal_strength
from kee.corpus import read_corpus
from kee.errors import KeeError
from kee.files import file_hash, open_output
from kee.ingest.mining.english import require_model
from kee.ingest.mining.sentences import select_sentences
from kee.ingest.mining.settings import MineSettings
from kee.ingest.mining.tally import Tally, forget_tally, open_tally
from kee.ingest.mining.workers import mine_batches
from kee.progress import Progress
from kee.storage import replacing, writing

_BATCH_SENTENCES = 1000
_HEADER = ("cause", "cause_role", "effect", "effect_role", "count", "strength", "example")


def mine(files: list[Path], out: Path, settings: MineSettings, progress: Progress) -> Counter[str]:
    """Write the table, and return the totals: sentences, parsed, too_long, extractions and pairs."""
    require_model()
    if out.is_dir():
        raise KeeError(f"{out} is a folder. Give --out a file's name, such as pairs.tsv.")
    state = out.with_name(f".{out.name}.mining")
    with writing(out):
        out.parent.mkdir(parents=True, exist_ok=True)
    with open_tally(state) as tally:
        try:
            totals = _select(tally, files, settings.encoding, progress)
        except KeeError:
            forget_tally(state)
            raise
        waiting = tally.waiting()
        with progress.task("Parsing", len(waiting)) as advance:
            batches = ((batch, tally.sentences(batch)) for batch in waiting)
            for mined in mine_batches(batches, min(settings.threads, len(waiting) or 1)):
                tally.finish(*mined)
                advance(1)
        if next(tally.pairs(0), None) is None:
            forget_tally(state)
            raise KeeError(
                f"No causal sentence stands among {totals['sentences']:,} ({totals['too_long']:,} too long "
                "to parse), so nothing was written. Give more English prose, with its punctuation."
            )
        totals += _write(tally, out, settings)
        forget_tally(state)
    return totals


def _select(tally: Tally, files: list[Path], encoding: str, progress: Progress) -> Counter[str]:
    # The rules are part of the key, so that an upgrade never mixes two kinds of pair.
    inputs = [*files, *sorted(Path(__file__).parent.glob("*.py"))]
    key = hashlib.sha256(" ".join([encoding, *map(file_hash, inputs)]).encode()).hexdigest()
    if (stored := tally.totals(key)) is not None:
        progress.note(f"Resuming an earlier run, with {len(tally.waiting()):,} batches left to parse.")
        return Counter(stored)
    totals: Counter[str] = Counter()
    tally.start(key, _batches(files, encoding, totals, progress), totals)
    return totals


def _batches(
    files: list[Path], encoding: str, totals: Counter[str], progress: Progress
) -> Iterator[list[str]]:
    pending: list[str] = []
    for block in read_corpus(files, encoding, progress, "Finding causal sentences"):
        candidates, sentences, too_long = select_sentences(block)
        totals.update(sentences=sentences, parsed=len(candidates), too_long=too_long)
        pending += candidates
        while len(pending) >= _BATCH_SENTENCES:
            yield pending[:_BATCH_SENTENCES]
            del pending[:_BATCH_SENTENCES]
    if pending:
        yield pending


def _write(tally: Tally, out: Path, settings: MineSettings) -> Counter[str]:
    written: Counter[str] = Counter()
    width = len(_HEADER) - (not settings.examples)
    with replacing(out) as draft, io.TextIOWrapper(open_output(draft), "utf-8", newline="") as stream:
        delimiter = "," if ".csv" in map(str.lower, out.suffixes) else "\t"
        writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
        writer.writerow(_HEADER[:width])
        for *pair, count, expected, example in tally.pairs(settings.words):
            strength = causal_strength(count, expected)
            if count >= settings.min_count and strength >= settings.min_strength:
                writer.writerow([*pair, count, f"{strength:.2g}", example][:width])
                written.update(pairs=1, extractions=count)
        if not written:
            raise KeeError(
                "Every pair was left out, so nothing was written. "
                "Lower --min-count or --min-strength, or raise --words: the parses are kept."
            )
    return written
