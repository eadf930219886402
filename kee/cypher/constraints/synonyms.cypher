// WordNet's first rule: words that share a synset. A pair weighs most where that is both words' first sense.
MATCH (a:Word)-[s:Sense]->(:Synset)<-[t:Sense]-(b:Word)
WHERE chosen(s) AND chosen(t) AND a.name < b.name
RETURN a.name AS head, 'Synonym' AS relation, b.name AS tail,
       coalesce(s.kb, 'manual') AS kb, coalesce(s.weight, 1.0) * coalesce(t.weight, 1.0) AS weight
