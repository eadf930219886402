MATCH (g:KeeGeneration {id: $id})
DELETE g
