// Which words are lemmas, and of what: a synset's id holds its part of speech. First senses are enough.
MATCH (a:Word)-[s:Sense]->(c:Synset)
WHERE chosen(s) AND coalesce(s.weight, 1.0) >= 1.0
RETURN a.name AS word, c.id AS synset
