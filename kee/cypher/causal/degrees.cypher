// How many edges each word has.
MATCH (a:Word)-[r]-()
WHERE chosen(r)
RETURN a.name AS word, count(r) AS degree
