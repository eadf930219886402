// The ConceptNet rule, and any other fact that joins two words: WordNet's antonyms, a user's thesaurus,
// an edge drawn in Browser. Causes have their own query.
MATCH (a:Word)-[r]->(b:Word)
WHERE chosen(r) AND type(r) <> 'Causes'
RETURN a.name AS head, type(r) AS relation, b.name AS tail,
       coalesce(r.kb, 'manual') AS kb, coalesce(r.weight, 1.0) AS weight
