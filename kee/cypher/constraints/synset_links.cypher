// The words of two linked synsets. Hypernym rows are one step in the hierarchy of WordNet's third rule.
MATCH (a:Word)-[s:Sense]->(:Synset)-[r]->(:Synset)<-[t:Sense]-(b:Word)
WHERE chosen(s) AND chosen(r) AND chosen(t) AND a.name <> b.name
RETURN a.name AS head, type(r) AS relation, b.name AS tail,
       coalesce(r.kb, 'manual') AS kb, coalesce(s.weight, 1.0) * coalesce(t.weight, 1.0) AS weight
