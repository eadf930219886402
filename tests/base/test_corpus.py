import bz2
import gzip
import lzma

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from xopen import zstd

from kee import KeeError
from kee.corpus import corpus_files, read_blocks, read_corpus, read_paragraphs
from kee.embeddings.token_cache import CACHES_KEPT, open_token_cache
from kee.gutenberg import book_text
from kee.progress import SILENT
from kee.settings import TrainSettings

LINES = ["The café opened.", "Ann’s dog slept."]
TEXT = "\n".join(LINES) + "\n"
PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".zst": zstd.compress}

PAGE = "<page><title>{}</title><ns>{}</ns><id>1</id><revision><text>{}</text></revision></page>"
DUMP = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">'
    + PAGE.format("Owl", 0, "Owls {{cite|x}}hunt [[Mouse|mice]].&lt;ref&gt;A note&lt;/ref&gt;")
    + PAGE.format("Owls", 0, "#REDIRECT [[Owl]]")
    + PAGE.format("Talk:Owl", 1, "Chatter")
    + PAGE.format("Hen", 0, "Hens lay.")
    + "</mediawiki>"
).encode()

BOOK = """\ufeffThe Project Gutenberg eBook of Hens, by A. Farmer

This eBook is for the use of anyone anywhere.

*** START OF THE PROJECT GUTENBERG EBOOK HENS ***

The hen crossed the yard and
looked for grain.

She found none.

End of Project Gutenberg's Hens

*** END OF THE PROJECT GUTENBERG EBOOK HENS ***

Terms of use, and how to hear about
new eBooks.
""".replace("\n", "\r\n")
BOOK_PARAGRAPHS = ["The hen crossed the yard and looked for grain.", "She found none."]


@pytest.fixture
def read(tmp_path):
    def paragraphs(content, name="corpus.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(content)
        return list(read_paragraphs(tmp_path / name, encoding))

    return paragraphs


@pytest.mark.parametrize("ending", PACKERS)
def test_compressed_text_is_read_whole_or_refused(read, ending):
    packed = PACKERS[ending](TEXT.encode())
    assert read(packed, f"corpus.txt{ending}") == LINES
    assert read(packed, "unnamed") == LINES
    assert read(TEXT.encode(), f"unpacked by the browser.txt{ending}") == LINES
    with pytest.raises(KeeError, match="cut short or damaged"):
        read(packed[:-9], f"corpus.txt{ending}")


def test_a_wikipedia_dump_gives_the_prose_of_its_articles(read):
    assert read(DUMP, "dump.xml") == read(bz2.compress(DUMP), "dump.bz2") == ["Owls hunt mice.", "Hens lay."]
    with pytest.raises(KeeError, match="not whole, well-formed XML"):
        read(DUMP[:-30], "dump.xml")


def test_a_gutenberg_file_loses_its_licence_and_hard_wraps(read):
    assert read(BOOK.encode()) == BOOK_PARAGRAPHS
    assert read((BOOK + BOOK[1:] + "\r\nMy notes.").encode()) == [*BOOK_PARAGRAPHS * 2, "My notes."]


def test_text_about_gutenberg_is_left_alone(read):
    lines = ["Project Gutenberg began in 1971", "and goes on."]
    assert read("\n".join(lines).encode()) == lines


@pytest.mark.parametrize("cut", [1, 200, 330, 69_000])
def test_a_licence_is_dropped_wherever_a_block_ends(cut):
    book, filler = BOOK[1:].replace("\r", ""), "More of the story.\n\n" * 4000
    text = book.replace("She found", filler + "She found") + book
    at = text.index("End of Project") + cut
    assert "".join(book_text([text[:at], text[at:]])) == "".join(book_text([text]))
    assert "Gutenberg" not in "".join(book_text([text]))


@pytest.mark.parametrize(
    "text",
    [
        BOOK[BOOK.index("*** START") :],
        BOOK.replace("new eBooks.", "Project Gutenberg."),
        BOOK.replace("THE PROJECT GUTENBERG", "the Project\r\nGutenberg"),
    ],
    ids=["no header", "another licence", "mixed case"],
)
def test_gutenbergs_other_layouts(read, text):
    assert read(text.encode()) == BOOK_PARAGRAPHS


def test_old_token_caches_are_cleared_but_no_other_folder(tmp_path):
    (tmp_path / "tokens/my notes").mkdir(parents=True)
    for number in range(CACHES_KEPT + 1):
        (tmp_path / "corpus.txt").write_text(f"word{number}")
        open_token_cache(tmp_path / "tokens", [tmp_path / "corpus.txt"], TrainSettings(), (), SILENT)
    assert (tmp_path / "tokens/my notes").is_dir()
    assert len(list(tmp_path.glob("tokens/*/words.json"))) == CACHES_KEPT


def test_small_files_share_a_block_but_no_line(tmp_path):
    for name in "abc":
        (tmp_path / name).write_text(name)
    [block] = read_corpus(corpus_files([tmp_path]), "utf-8")
    assert block.split() == ["a", "b", "c"]


def test_linked_folders_are_read_once(tmp_path):
    for name in ("corpus/a.txt", "elsewhere/b.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("words")
    (tmp_path / "corpus/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "corpus")
    assert [file.name for file in corpus_files([tmp_path / "corpus"])] == ["a.txt", "b.txt"]


def test_a_folder_gives_its_files_in_order_without_hidden_ones(tmp_path):
    for name in ("b.txt", "a/z.txt", ".DS_Store", ".git/config", "desktop.ini", "__MACOSX/b.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("words")
    assert corpus_files([tmp_path]) == [tmp_path / "a/z.txt", tmp_path / "b.txt"]


def test_a_missing_corpus_or_an_empty_folder_is_refused(tmp_path):
    for paths, message in (([tmp_path / "no"], "not a file"), ([tmp_path], "no files"), ([], "No corpus")):
        with pytest.raises(KeeError, match=message):
            corpus_files(paths)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["é ", "中文 ", "word\n", "end\r\n", "\n", "a\t"]), max_size=60))
def test_blocks_lose_nothing_and_cut_no_word(tmp_path, monkeypatch, parts):
    monkeypatch.setattr("kee.files.BLOCK_BYTES", 15)
    path = tmp_path / "corpus.txt"
    path.write_bytes("".join(parts).encode())
    blocks = list(read_blocks(path))
    assert "".join(blocks) == "".join(parts).replace("\r", "")
    assert all(block[-1].isspace() for block in blocks)
