// Every edge between words that leads from a cause to an effect, or back.
MATCH (a:Word)-[r:Causes|CausesDesire|HasSubevent|HasFirstSubevent|HasLastSubevent|UsedFor|HasPrerequisite|MotivatedByGoal]->(b:Word)
WHERE chosen(r)
WITH a, r, b, type(r) IN ['HasPrerequisite', 'MotivatedByGoal'] AS backwards
RETURN coalesce(r.kb, 'manual') AS kb,
       CASE WHEN backwards THEN b.name ELSE a.name END AS cause,
       CASE WHEN backwards THEN a.name ELSE b.name END AS effect,
       coalesce(r.cause_role, '') ENDS WITH 'negative' AS cause_negated,
       coalesce(r.effect_role, '') ENDS WITH 'negative' AS effect_negated,
       coalesce(r.count, 1) AS times
