UNWIND $names AS name
CREATE (n:Label {name: name, kee: true, id: CASE WHEN $has_id THEN name END})
RETURN collect(id(n)) AS ids
