MATCH (n:Word|Synset {kee: true})
WHERE EXISTS { MATCH (n)-[r]-() WHERE chosen(r) }
RETURN CASE WHEN n:Word THEN 'Word' ELSE 'Synset' END AS label, count(*) AS nodes
