// The cause-effect pairs among $words that say what part the one they share plays in each.
MATCH (a:Word)-[r:Causes]->(b:Word)
WHERE a.name IN $words AND b.name IN $words AND chosen(r) AND coalesce(r.cause_role, '') <> ''
RETURN a.name AS cause, r.cause_role AS cause_role, b.name AS effect, r.effect_role AS effect_role,
       coalesce(r.kb, 'manual') AS kb, coalesce(r.weight, 1.0) AS weight
