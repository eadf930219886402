RETURN collect([
  toString(a.name), toString(b.name), type(r), toLower(toString(coalesce(r.kb, 'manual'))),
  toString(coalesce(r.cause_role, '')), toString(coalesce(r.effect_role, '')), startNode(r) = a, weight,
  id(a), id(b)
]) AS links
