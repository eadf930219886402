MATCH (g:KeeGeneration)
RETURN g.id AS id, g.kb AS kb, g.live AS live, g.origin AS origin, g.relations AS relations,
       g.facts AS facts, g.format AS format
ORDER BY id
