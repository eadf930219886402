// The CauseCom rule: a cause and its effect. "Not eating causes hunger" is no link between eat and hunger.
MATCH (a:Word)-[r:Causes]->(b:Word)
WHERE chosen(r)
RETURN a.name AS head,
       CASE WHEN coalesce(r.cause_role, '') ENDS WITH '-negative'
              OR coalesce(r.effect_role, '') ENDS WITH '-negative'
            THEN 'NegatedCause' ELSE 'Causes' END AS relation,
       b.name AS tail, coalesce(r.kb, 'manual') AS kb, coalesce(r.weight, 1.0) AS weight
