// WordNet's third rule: a word, and the words two steps above it in the hierarchy.
MATCH (a:Word)-[s:Sense]->(:Synset)-[p:Hypernym]->(:Synset)-[q:Hypernym]->(:Synset)<-[t:Sense]-(b:Word)
WHERE chosen(s) AND chosen(p) AND chosen(q) AND chosen(t)
RETURN a.name AS head, b.name AS tail
