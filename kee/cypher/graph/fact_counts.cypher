MATCH ()-[r]->()
WHERE chosen(r)
RETURN coalesce(r.kb, 'manual') AS kb, type(r) AS relation, count(*) AS facts
