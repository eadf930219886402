// Which candidate pairs the graph joins. Scanning the candidates as a table makes this a hash join;
// Neo4j's idiom, UNWIND with two lookups, runs out of memory here.
LOAD FROM $candidates
MATCH (a:Word {name: one})-[r]-(b:Word {name: other})
WHERE chosen(r)
RETURN position
UNION ALL
LOAD FROM $candidates
MATCH (a:Word {name: one})-[r:Sense]->(:Synset)<-[s:Sense]-(b:Word {name: other})
WHERE chosen(r) AND chosen(s)
RETURN position
