MATCH (a)-[r]->(b)
WHERE r.kee IS NULL AND CASE WHEN r.kee IS NULL THEN a.kee = true AND b.kee = true END
RETURN DISTINCT toLower(toString(coalesce(r.kb, 'manual'))) AS kb
