// With no $id, the knowledge base is left with no live generation.
MATCH (g:KeeGeneration {kb: $kb})
SET g.live = coalesce(g.id = $id, false)
