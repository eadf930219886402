// WordNet's second rule: a word's categories are its direct hypernyms. Pairs are sampled from these
// memberships, because there are tens of millions of them.
MATCH (a:Word)-[s:Sense]->(:Synset)-[r:Hypernym]->(c:Synset)
WHERE chosen(s) AND chosen(r)
RETURN a.name AS word, c.id AS category, coalesce(s.weight, 1.0) AS weight
