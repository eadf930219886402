// The neighbours of $words, by any relation in either direction.
MATCH (a:Word)-[r]-(b:Word)
WHERE a.name IN $words AND chosen(r)
RETURN DISTINCT a.name AS word, b.name AS neighbour
