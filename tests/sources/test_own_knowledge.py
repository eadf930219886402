from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kee import KeeError
from kee.ingest.settings import IngestSettings
from kee.ingest.sources import read_source
from kee.progress import SILENT

SKOS = "http://www.w3.org/2004/02/skos/core#"
TURTLE = f"""@prefix skos: <{SKOS}> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
<urn:a> skos:prefLabel "Café"@en, "Kaffeehaus"@de; skos:altLabel "bistro"@en-GB; skos:related <urn:none> .
<urn:b> xl:prefLabel [ xl:literalForm "eatery" ]; skos:narrower <urn:a> .
"""
RDF_XML = f"""<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">
<Concept rdf:about="urn:a"><prefLabel xml:lang="en">Café</prefLabel><altLabel>bistro</altLabel>
<broader rdf:resource="urn:b"/></Concept><Concept rdf:about="urn:b"><prefLabel>eatery</prefLabel></Concept>
</rdf:RDF>"""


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
        (b"PK\x03\x04", "Save the sheet as CSV"),
        pytest.param(",".join(f"w{n}" for n in range(501)), "line 1: 501 synonyms are too many", id="group"),
        pytest.param(TURTLE[:-12], "not whole Turtle", id="cut turtle"),
        pytest.param(RDF_XML[:-12], "not whole Turtle or RDF/XML", id="cut xml"),
    ],
)
def test_unclear_files_are_refused(read, text, message):
    with pytest.raises(KeeError, match=message):
        read(text)


PIECES = [*'ab_1,,;\t "#\n\n', "=>", ": ", "IsA", "head", "relation", "tail", "term", "synonyms"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from(["auto", "table", "synonyms"]),
)
def test_any_text_gives_named_facts_or_a_clear_refusal(read, text, format):
    with suppress(KeeError):
        assert all(all(fact) for fact in read(text, format=format))
