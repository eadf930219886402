"""ConceptNet's assertions dump: the facts that are in one language at both ends."""

from collections import Counter, deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from kee.errors import KeeError
from kee.facts import Reading, make_facts, merge, normalised
from kee.files import DEFAULT_ENCODING, decode, first_bytes, read_bytes, whole_lines
from kee.limits import MAX_ROW_CHARACTERS
from kee.progress import SILENT, Progress

OTHER_LANGUAGE = "another language"
WEB_LINK = "link to a web page"
_COLUMNS = ("assertion", "relation", "start", "end", "details")
_PARSERS = 2  # with one thread unpacking, more would only wait

Part = tuple[pa.Table, Counter[str]]


def is_dump(start: str) -> bool:
    return start.lstrip().startswith("/a/[/r/")


def read_conceptnet(
    path: Path, language: str, progress: Progress = SILENT, encoding: str = DEFAULT_ENCODING
) -> Reading:
    parts: list[pa.Table] = []
    skipped: Counter[str] = Counter()
    rows = 0
    with progress.task("Reading ConceptNet") as advance:
        try:
            for facts, left_out in _parse_ahead(path, encoding, f"/c/{language.lower()}/"):
                parts.append(facts)
                skipped += left_out
                rows += len(facts) + left_out.total()
                advance(len(facts) + left_out.total())
        except _MalformedRow as error:
            raise KeeError(
                f"{path}, row {rows + error.row:,}: this is not a whole row of ConceptNet's assertions dump. "
                "Get a whole copy or, for a table of your own, choose another name for --kb."
            ) from None
        return merge(pa.concat_tables(parts or [make_facts([], [], [])]), skipped)


def weighted_facts(head: pa.Array, relation: pa.Array, tail: pa.Array, details: pa.Array) -> Part:
    """Facts from terms as ConceptNet spells them, each with the JSON that holds its weight."""
    weight = pc.extract_regex(details, r'"weight"+: ?(?P<weight>-?\d+(?:\.\d+)?(?:e-?\d\d?)?)')
    facts = make_facts(normalised(head), relation, normalised(tail), weight=pc.struct_field(weight, "weight"))
    weighted = facts.filter(pc.greater(facts["weight"], 0))
    named = weighted.filter((pc.field("head") != "") & (pc.field("tail") != ""))
    return named, Counter(
        {"no positive weight": len(facts) - len(weighted), "empty term": len(weighted) - len(named)}
    )


class _MalformedRow(Exception):
    def __init__(self, row: int) -> None:
        self.row = row


def _parse_ahead(path: Path, encoding: str, prefix: str) -> Iterator[Part]:
    """Parse blocks on other threads while this one unpacks the next; Arrow and ISA-L release the GIL."""
    pending: deque[Future[Part]] = deque()
    with ThreadPoolExecutor(_PARSERS) as parsers, closing(_utf8_lines(path, encoding)) as blocks:
        for block in blocks:
            pending.append(parsers.submit(_parse, path, block, prefix))
            if len(pending) > 2 * _PARSERS:
                yield pending.popleft().result()
        yield from (parsed.result() for parsed in pending)


def _utf8_lines(path: Path, encoding: str) -> Generator[bytes]:
    """The dump as it is published, 10 GB of UTF-8, goes to Arrow without passing through Python's text."""
    start = first_bytes(path)
    if encoding != DEFAULT_ENCODING or not start.startswith(b"/a/") or b"\n" not in start:
        yield from map(str.encode, whole_lines(path, encoding, MAX_ROW_CHARACTERS))
        return
    rest = b""
    for block in read_bytes(path):
        if cut := block.rfind(b"\n") + 1:
            yield rest + memoryview(block)[:cut]
        rest = block[cut:] if cut else rest + block
        if len(rest) > MAX_ROW_CHARACTERS:
            raise KeeError(f"{path} has a row of over {MAX_ROW_CHARACTERS:,} bytes. Get a whole copy of it.")
    if rest:
        yield rest


def _parse(path: Path, block: bytes, prefix: str) -> Part:
    try:
        rows = csv.read_csv(
            pa.py_buffer(block),
            csv.ReadOptions(use_threads=False, column_names=_COLUMNS, block_size=1 << 20),
            csv.ParseOptions(delimiter="\t", quote_char=False),
            csv.ConvertOptions(
                column_types=dict.fromkeys(_COLUMNS, pa.binary()), include_columns=_COLUMNS[1:]
            ),
        )
        closed = pc.or_(
            *(pc.ends_with(rows["details"], end) for end in ("}", '}"'))
        )  # a spreadsheet quotes it
        whole = pc.and_(pc.starts_with(rows["relation"], "/r/"), closed)
        if (row := pc.index(whole, False).as_py()) >= 0:
            raise _MalformedRow(row + 1)
        chosen = rows.filter(
            pc.and_(pc.starts_with(rows["start"], prefix), pc.starts_with(rows["end"], prefix))
        )
        relation, start, end, details = (column.cast(pa.string()) for column in chosen.columns)
    except pa.ArrowInvalid:
        deque(decode([block], path), maxlen=0)  # which names a wrong encoding, if that is the fault
        if not (lines := [line for line in block.splitlines() if line.strip()]):
            return make_facts([], [], []), Counter()
        if (tidy := b"\n".join(lines) + b"\n") != block:  # Arrow takes a line of spaces for a row
            return _parse(path, tidy, prefix)
        ragged = (row for row, line in enumerate(lines, 1) if line.count(b"\t") != len(_COLUMNS) - 1)
        raise _MalformedRow(next(ragged, 1)) from None
    facts, skipped = weighted_facts(_term(start), pc.utf8_slice_codeunits(relation, 3), _term(end), details)
    skipped[WEB_LINK] = pc.sum(pc.equal(rows["relation"], b"/r/ExternalURL"), min_count=0).as_py()
    skipped[OTHER_LANGUAGE] = len(rows) - len(chosen) - skipped[WEB_LINK]
    return facts, skipped


def _term(concepts: pa.ChunkedArray) -> pa.ChunkedArray:
    """The term in /c/en/term/pos/sense."""
    return pc.list_element(pc.split_pattern(concepts, "/", max_splits=4), 3)
