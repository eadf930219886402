MATCH ()-[r]->()
WHERE type(r) IN $relations AND r.kee = $id
CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS
