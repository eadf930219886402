"""The part of WordNet that ships with kee. `python -m kee.ingest.starter` makes it again."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from kee.bundled import DATA
from kee.catalogue import locate
from kee.facts import FORM_OF, HYPERNYM, SENSE, Reading
from kee.ingest.wordnet import read_wordnet
from kee.storage import replacing

STARTER_TABLE = DATA / "wordnet-starter.parquet"


def read_starter() -> Reading:
    facts = parquet.ParquetFile(STARTER_TABLE).read()
    return Reading(facts, len(facts))


def common_part(facts: pa.Table) -> pa.Table:
    """Facts among common words, their irregular forms, all their senses, and the synsets above those.

    A word is common if SemCor tagged it, or if it is a single word with several senses.
    """

    def of(relation: str) -> pa.Table:
        return facts.filter(pc.field("relation") == relation)

    def ends(among: pa.Table, known: str, values: pa.Array) -> pa.Array:
        return pc.unique(among.filter(pc.field(known).isin(values))["tail" if known == "head" else "head"])

    uses = of(SENSE).group_by("head").aggregate([("count", "sum"), ("tail", "count")])
    single = ~pc.match_substring(pc.field("head"), " ")
    words = pc.unique(
        uses.filter((pc.field("count_sum") > 0) | (single & (pc.field("tail_count") > 1)))["head"]
    )
    found = [words, ends(of(FORM_OF), "tail", words), ends(of(SENSE), "head", words)]
    while len(above := ends(of(HYPERNYM), "head", found[-1])) and len(found) < 30:  # WordNet has loops
        found.append(above)
    nodes = pa.concat_arrays(found)
    return facts.filter(pc.field("head").isin(nodes) & pc.field("tail").isin(nodes))


def write_starter(wordnet: Path, out: Path) -> None:
    facts = common_part(read_wordnet(wordnet).facts)
    ordered = facts.sort_by([(name, "ascending") for name in ("relation", "head", "tail")])
    with replacing(out) as draft:
        parquet.write_table(
            ordered,
            draft,
            compression="zstd",
            compression_level=19,
            use_dictionary=[name for name in ordered.column_names if name not in ("head", "tail")],
            column_encoding={"head": "DELTA_BYTE_ARRAY", "tail": "PLAIN"},
            data_page_size=1 << 24,
            max_rows_per_page=1 << 24,
        )


if __name__ == "__main__":
    write_starter(locate("wordnet"), STARTER_TABLE)
