import pytest
from sources.readers import RDF_XML, TURTLE

from kee import KeeError
from kee.ingest.settings import IngestSettings
from kee.ingest.sources import read_source
from kee.progress import SILENT


@pytest.fixture
def read(write, triples):
    return lambda text, **options: triples(
        read_source("mine", write(text), IngestSettings(**options), SILENT)
    )


@pytest.mark.parametrize(
    "text",
    [
        "head,relation,tail,weight\nHeart attack,Treated by,B12,0.5\nCrohn's,IsA,café,\n",
        "Our terms\n\nWEIGHT;Object;Subject;Predicate\n"
        "0,5;B12;heart  attack;Treated by\n;cafe\u0301;Crohn’s;is a\n",
        "heart_attack\tTreated by\tb12\t.5\nCrohn's\tISA\tcafé\n",
    ],
)
def test_tables_of_facts(read, text):
    assert read(text) == {("heart attack", "Treated by", "b12"): 0.5, ("crohn's", "IsA", "café"): 1}


def test_a_relation_has_one_spelling_and_a_word_as_its_own_antonym_stays_for_the_audit(read):
    facts = read("head,relation,tail\na,Likes,b\nc,LIKES,d\ne,likes,e\nf,antonym,f\n")
    assert set(facts) == {("a", "Likes", "b"), ("c", "Likes", "d"), ("f", "Antonym", "f")}


def test_cased_terms(read):
    assert set(read("US, USA\n", cased=True)) == {("US", "Synonym", "USA")}


@pytest.mark.parametrize(
    ("text", "options", "pairs"),
    [
        (
            "# cars\nMy list\ncar, auto, motor car\nsofa,couch,,\n",
            {},
            "auto|car auto|motor_car car|motor_car couch|sofa",
        ),
        ("i pod, ipod => music player\ntv => telly\n", {}, "i_pod|music_player ipod|music_player telly|tv"),
        ("heart attack => mi\n", {}, "heart_attack|mi"),
        ("big\tlarge, huge\ntv\ttelly\n", {}, "big|huge big|large telly|tv"),
        ("big large huge\n", {"format": "headwords"}, "big|huge big|large"),
        ("Synonym 1;Synonym 2\n“Sofa”;couch.\n", {}, "couch|sofa"),
        ("“attack, heart”,u.s.\n", {}, "attack,_heart|u.s."),
        ("big: large, huge\n", {}, "big|huge big|large"),
        ("word1,word2\nsofa,couch\n", {"format": "synonyms"}, "couch|sofa"),
        ("tv the_box\n", {"format": "synonyms"}, "the_box|tv"),
    ],
)
def test_synonym_lists(read, text, options, pairs):
    expected = {tuple(pair.replace("_", " ").replace("|", "|Synonym|").split("|")) for pair in pairs.split()}
    assert set(read(text, **options)) == expected


def test_a_thesaurus_with_a_column_for_each_relation(read):
    text = 'Term,Note,Antonyms,Narrower terms,Synonyms\nbig,old entry,"small, wee",giant,large,huge\nalone\n'
    assert set(read(text)) == {
        ("big", "Antonym", "small"),
        ("big", "Antonym", "wee"),
        ("giant", "IsA", "big"),
        ("big", "Synonym", "large"),
        ("big", "Synonym", "huge"),
    }


@pytest.mark.parametrize("text", [TURTLE, TURTLE.encode("utf-16"), RDF_XML], ids=["turtle", "utf-16", "xml"])
def test_skos(read, text):
    assert set(read(text)) == {("bistro", "Synonym", "café"), ("café", "IsA", "eatery")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("aspirin,treats,pain\nrest,treats,flu\n", "may hold facts or groups of three synonyms"),
        ("head,tail\na,b\n", "names no relation"),
        ("cat,dog,7.5\n", "names no relation"),
        ("term,relation,value\na,IsA,b\n", "line 1: the header should name"),
        ("dog IsA pet\ncat IsA pet\nhot dog IsA food\n", "line 3: there is more than"),
        ("head,relation,tail,weight\na,IsA,b,-1\n", "line 2: the weight is -1"),
        ("It was the best of all days, and nobody in town knew why.\n", "prose or markup"),
        ('{"head": "a", "tail": "b"}\n', "prose or markup"),
        ("heart attack\nmotor car\n", "only spaces"),
        pytest.param(
            ",".join(f"w{n}" for n in range(1001)), "line 1: 1,001 synonyms are too many", id="group"
        ),
        pytest.param(TURTLE[:-12], "not whole Turtle", id="cut turtle"),
        pytest.param(RDF_XML[:-12], "not whole, well-formed XML", id="cut xml"),
    ],
)
def test_unclear_files_are_refused(read, text, message):
    with pytest.raises(KeeError, match=message):
        read(text)


def test_a_decimal_mark_that_the_column_leaves_open_is_asked_for(read):
    text = "head;relation;tail;weight\ncat;IsA;pet;1,250\n"
    with pytest.raises(KeeError, match=r"line 2: the comma in '1,250'.*--decimal-mark"):
        read(text)
    assert [read(text, decimal_mark=mark)["cat", "IsA", "pet"] for mark in ("comma", "point")] == [1.25, 1250]


def test_data_above_a_header_is_counted_and_a_repeated_header_is_no_fact(write):
    text = "Title\ndog,IsA,pet\nhead,relation,tail\ncat,IsA,pet\n\ufeffhead,relation,tail\nhen,IsA,bird\n"
    reading = read_source("mine", write(text), IngestSettings(), SILENT)
    assert (reading.facts["head"].to_pylist(), reading.skipped) == (
        ["cat", "hen"],
        {"row above the header": 1},
    )


@pytest.mark.parametrize("declared", ["UTF-8", "utf-16", "ISO-8859-1"])
@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16"])
def test_xml_saved_again_is_read_by_its_mark_not_its_declaration(read, declared, saved):
    text = "\n" + RDF_XML.replace('"1.0"', f'"1.0" encoding="{declared}"')
    assert read(text.encode(saved)) == read(RDF_XML)


def test_xml_is_read_in_the_encoding_that_it_declares(read):
    assert read(RDF_XML.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1")) == read(RDF_XML)
