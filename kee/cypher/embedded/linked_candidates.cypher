// Which candidate pairs the graph joins. A pair is one number, made of its two nodes' numbers, lower first.
// In this order of clauses that is a hash join on integers. Joining on names takes twice as long,
// and Neo4j's idiom, UNWIND with two lookups, runs out of memory here.
MATCH (a:Word)-[r]->(b:Word)
WHERE chosen(r)
WITH offset(id(a)) AS x, offset(id(b)) AS y
WITH CASE WHEN x < y THEN x * 4294967296 + y ELSE y * 4294967296 + x END AS joined
LOAD FROM $candidates
WHERE joined = pair
RETURN position
UNION ALL
MATCH (a:Word)-[r:Sense]->(:Synset)<-[s:Sense]-(b:Word)
WHERE chosen(r) AND chosen(s)
WITH offset(id(a)) * 4294967296 + offset(id(b)) AS joined
LOAD FROM $candidates
WHERE joined = pair
RETURN position
