MATCH (n:Label {kee: true})
RETURN n.name AS name
LIMIT 1
