// A word stays while anybody's edge holds it.
MATCH (n:Word|Synset)
WHERE NOT EXISTS { (n)--() } AND n.kee = true
CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS
