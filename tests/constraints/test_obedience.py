"""Users' knowledge through training and retrofitting, and the audit of the result."""

import numpy as np
import pytest

from kee.constraint_pool import cosines

HEADER = "head,relation,tail\n"


@pytest.fixture
def corpus(write):
    """600 words in 30 topics: word n is in topic n // 20."""
    random = np.random.default_rng(0)
    words = 20 * random.integers(30, size=(9000, 1)) + random.integers(20, size=(9000, 10))
    return write("corpus.txt", "".join(" ".join(f"w{word}" for word in row) + "\n" for row in words))


def relation(report, kb, name):
    return next(one for one in report["relations"] if (one["kb"], one["relation"]) == (kb, name))


def test_a_thesaurus_of_200_rules_holds_against_the_text(cli, workspace, write, corpus):
    synonyms = [(f"w{n}", f"w{n + 150}") for n in range(140)]
    antonyms = [(f"w{n}", f"w{n + 1}") for n in range(300, 420, 2)]
    facts = [
        f"{a},{name},{b}\n"
        for name, pairs in (("Synonym", synonyms), ("Antonym", antonyms))
        for a, b in pairs
    ]
    workspace.ingest("mine", write("mine.csv", HEADER + "".join(facts)))

    def holding(kb):
        workspace.train(corpus, kb, model=kb, dim=48, sample=0.0)
        vectors = workspace.vectors(kb)
        near = {a: [word for word, _ in vectors.neighbours(a, 10)] for a, _ in synonyms}
        apart = [
            vectors.cosine(a, b) < np.median(vectors.unit @ vectors.unit[vectors.row(a)]) for a, b in antonyms
        ]
        return np.mean([b in near[a] for a, b in synonyms] + apart)

    assert holding("none") < 0.1
    assert holding("mine") >= 0.98
    report = cli.json("audit", "--model=mine", "--against=none")
    assert report["used"] == 200 and report["satisfaction"] >= 0.98
    assert report["drift"]["words"] == 200 and report["drift"]["correlation"] > 0.9


def test_the_paper_preset_trains_jointly_and_is_not_refined(cli, workspace, write, corpus):
    workspace.ingest(
        "mine", write("mine.csv", HEADER + "".join(f"w{n},IsA,w{n + 150}\n" for n in range(140)))
    )

    def mean_cosine(kb):
        workspace.train(corpus, kb, preset="paper", dim=24, sample=0.0, weights={"IsA": 10})
        vectors = workspace.vectors()
        return np.mean([vectors.cosine(f"w{n}", f"w{n + 150}") for n in range(140)])

    assert mean_cosine("none") + 0.01 < mean_cosine("mine") < 0.7
    assert cli.json("audit")["drift"] is None


def test_own_phrases_become_tokens_and_case_can_be_kept(workspace, write, corpus):
    from kee.ingest.settings import IngestSettings

    text = write("more.txt", "A heart attack hit us in the US, not America.\n" * 6)
    facts = write("mine.csv", HEADER + "heart attack,Synonym,w1\nUS,Synonym,w100\n")
    workspace.ingest("mine", facts, IngestSettings(cased=True))
    workspace.train([corpus, text], dim=24, sample=0.0, cased=True)
    vectors = workspace.vectors()
    assert vectors.neighbours("w1", 1)[0][0] == "heart attack"
    assert vectors.cosine("US", "w100") > vectors.cosine("us", "w100") + 0.1


def test_a_thesaurus_moves_only_its_own_words_and_their_plurals(cli, public, write, vector_file):
    public.ingest("mine", write("mine.csv", HEADER + "hound,Synonym,w1\nw2,Antonym,w3\n"))
    public.retrofit(vector_file, "mine")
    before, after = public.vectors("plain"), public.vectors()
    moved = {
        word
        for word, old, new in zip(after.words, before.matrix, after.matrix, strict=True)
        if any(old != new)
    }
    assert moved == {"hound", "hounds", "w1", "w2", "w3"}
    assert cli.json("audit")["drift"]["cosine_change"] == 0


def test_a_weight_strengthens_its_relation(public, vector_file):
    def cosine(weight):
        public.retrofit(vector_file, "conceptnet", weights={"at location": weight})
        return public.vectors().cosine("sofa", "room")

    assert public.vectors("plain").cosine("sofa", "room") == pytest.approx(cosine(0))
    assert cosine(0) < cosine(0.2) < cosine(1)


def test_inequalities_from_a_rules_file_are_enforced_and_audited(cli, public, write, vector_file):
    rule = write(
        "order.cypher",
        "UNWIND ['w1', 'w2', 'w3', 'absent'] AS b RETURN 'dog' AS a, b, 'dog' AS c, 'hound' AS d",
    )
    cli.json("retrofit", vector_file, "--rules", rule)
    vectors, report = public.vectors(), relation(cli.json("audit"), "order.cypher", "Order")
    assert min(vectors.cosine("dog", f"w{n}") for n in (1, 2, 3)) > vectors.cosine("dog", "hound")
    assert (report["used"], report["violated"], report["dropped"]) == (3, 0, {"not in vocabulary": 1})


@pytest.mark.parametrize("method", ["constraints", "faruqui", "numberbatch"])
def test_the_audit_accounts_for_every_fact(cli, public, write, vector_file, method):
    facts = "w1,Synonym,w2\nw2,Antonym,w1\nw3,Antonym,w3\nsofa,Antonym,couch\nw4,Synonym,w5\n"
    public.ingest("mine", write("mine.csv", HEADER + facts))
    cli.json("retrofit", vector_file, "--method", method, "--hold-out", write("held.csv", "dog,hound\n"))
    report = cli.json("audit")
    for one in (report, *report["relations"]):
        assert one["facts"] == one["used"] + sum(one["dropped"].values()) + sum(one["conflicts"].values())
    assert report["conflicts"] == {
        "synonym and antonym": 2,
        "its own antonym": 1,
        "outranked by your knowledge": 1,
        "negative fact on the pair": 1,
    }
    assert relation(report, "causecom", "NegatedCause")["dropped"] == {"negated side": 1}
    assert relation(report, "wordnet", "Synonym")["held_out"]["facts"] == 1
    assert relation(report, "mine", "Synonym")["conflicting"][0]["words"] == ["w1", "w2"]
    assert ("not in vocabulary" in report["dropped"]) == (method != "numberbatch")
    assert "its own antonym" in cli.text("audit")


@pytest.mark.parametrize("method", ["constraints", "faruqui"])
def test_the_audit_names_the_users_facts_that_were_dropped(cli, public, write, vector_file, method):
    public.ingest("mine", write("mine.csv", HEADER + "w1,IsA,w2\nw3,IsA,zebra\nw4,IsA,w5\n"))
    cli.json("retrofit", vector_file, "--method", method, "--hold-out", write("held.csv", "w4,w5\n"))
    relations = public.audit().relations
    assert [(one.words, one.problem) for relation in relations for one in relation.left_out] == [
        (("w3", "zebra"), "not in vocabulary: zebra"),
        (("w4", "w5"), "held out"),
    ]
    assert "not in vocabulary: zebra" in cli.text("audit")


def test_synonyms_stay_two_words_where_strangers_are_near(public, write, vector_file):
    public.ingest("mine", write("mine.csv", HEADER + "".join(f"w{n},Synonym,w{n + 40}\n" for n in range(40))))
    public.retrofit(vector_file, "mine")
    assert max(public.vectors().cosine(f"w{n}", f"w{n + 40}") for n in range(40)) < 0.97


def test_the_audit_finds_the_violated_facts_worst_first(cli, public, write, vector_file):
    public.ingest("mine", write("mine.csv", HEADER + "".join(f"w{n},Synonym,w{n + 20}\n" for n in range(20))))
    public.retrofit(vector_file, "mine")
    assert cli.json("audit")["violated"] == 0
    vectors = public.vectors()
    vectors.matrix[vectors.row("w23")] = -vectors.matrix[vectors.row("w3")]
    vectors.matrix[vectors.row("w25")] = vectors.unit[vectors.row("w100")] - vectors.unit[vectors.row("w5")]
    vectors.save(public._model_file("default"))
    report = relation(cli.json("audit"), "mine", "Synonym")
    assert [example["words"] for example in report["worst"]] == [["w3", "w23"], ["w5", "w25"]]
    assert report["violated"] == 2


def test_drift_ignores_a_rotation_and_sees_noise(cli, public, vector_file):
    public.retrofit(vector_file, "causecom")
    plain, random = public.vectors("plain"), np.random.default_rng(1)
    plain.matrix[:] = plain.matrix @ np.linalg.qr(random.normal(size=(24, 24)))[0]
    plain.save(public._model_file("turned"))
    plain.matrix[:] += random.normal(size=plain.matrix.shape)
    plain.save(public._model_file("noisy"))
    turned, noisy = (cli.json("audit", "--against", name)["drift"] for name in ("turned", "noisy"))
    assert turned["cosine_change"] < 1e-5 and turned["neighbours_kept"] > 0.99
    assert noisy["cosine_change"] > 0.1 and noisy["correlation"] < 0.7 and noisy["neighbours_kept"] < 0.6


def test_public_facts_are_set_aside_to_measure_inference(cli, workspace, corpus):
    from kee.facts import make_facts, merge

    pairs = [(f"w{a}", f"w{b}") for a in range(600) for b in range(a % 60, a, 60)]
    head, tail = zip(*pairs, strict=True)
    workspace._store_facts("conceptnet", merge(make_facts(head, "RelatedTo", tail)), {})
    workspace.train(corpus, dim=48, sample=0.0)
    report, vectors = cli.json("audit"), workspace.vectors()
    assert report["held_out"]["facts"] == report["dropped"]["set aside"] == len(pairs) // 100
    assert report["held_out"]["satisfaction"] > 0.8
    assert cosines(vectors.matrix, *vectors.extras["facts"][:, :2].T).mean() > 0.4


def test_audit_refusals(cli, public):
    assert "without knowledge" in cli.error("audit", "--model=plain")
    assert "no model" in cli.error("audit")
    assert "from 0" in cli.error("audit", "--examples=-1")
