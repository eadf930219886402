LOAD FROM $words
MATCH (w:Word {name: word})
RETURN position, offset(id(w)) AS number
