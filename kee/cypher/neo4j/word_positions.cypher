UNWIND range(0, size($words) - 1) AS i
MATCH (:Word {name: $words[i], kee: true})
RETURN collect(DISTINCT i) AS positions
