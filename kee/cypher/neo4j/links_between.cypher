// The CASE keeps the planner from looking up every pair, and LIMIT from reading edges that lead elsewhere.
UNWIND $near AS near
MATCH (a)-[r]-(b)
WHERE id(a) = near AND CASE WHEN id(b) IN $far THEN true END
WITH a, r, b LIMIT 1000000000
