UNWIND $ask.names AS name
MATCH (n:Word|Synset {name: name, kee: true})
RETURN collect([name, id(n), COUNT { (n)--() }]) AS nodes
