UNWIND $names AS name
MATCH (a:Word|Synset {name: name})-[r]-(b)
