// The ConceptNet rule, and any other fact that joins two words: WordNet's antonyms, a user's thesaurus,
// an edge drawn in Browser. The caller drops Causes, which have their own query, and fills the nulls:
// doing that here takes the embedded engine as long as all the rest.
MATCH (a:Word)-[r]->(b:Word)
WHERE chosen(r)
RETURN a.name AS head, type(r) AS relation, b.name AS tail, r.kb AS kb, r.weight AS weight
