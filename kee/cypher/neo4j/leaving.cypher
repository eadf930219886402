// Ended by a leaving_as_ query. The CASE keeps the planner from looking up every pair of nodes, and LIMIT
// from reading the properties of edges that lead elsewhere.
UNWIND $ask.near AS near
MATCH (a)-[r]-(b)
WHERE id(a) = near AND CASE WHEN $ask.far IS NULL OR id(b) IN $ask.far THEN a <> b END
WITH a, r, b LIMIT 1000000000
WITH a, r, b, abs(coalesce(toFloatOrNull(r.weight), 1.0)) AS weight
WHERE chosen(r)
