// Ends links_around and links_between. The driver reads one row of lists far sooner than many rows.
WITH a, r, b, properties(r) AS fact
WHERE a <> b AND chosen(r)
RETURN collect([
  toString(a.name), toString(b.name), type(r), toLower(toString(coalesce(fact.kb, 'manual'))),
  toString(coalesce(fact.cause_role, '')), toString(coalesce(fact.effect_role, '')), startNode(r) = a,
  abs(coalesce(toFloatOrNull(fact.weight), 1.0)), id(b), COUNT { (b)--() }
]) AS links
