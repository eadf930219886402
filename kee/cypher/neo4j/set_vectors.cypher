UNWIND range(0, size($words) - 1) AS i
MATCH (w:Word {name: $words[i], kee: true})
CALL db.create.setNodeVectorProperty(w, $property, $vectors[i])
