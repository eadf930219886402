// A person may have copied one of kee's nodes, so min() keeps to one id for each name.
UNWIND $names AS name
CALL (name) {
  MERGE (n:Label {name: name, kee: true})
  ON CREATE SET n.id = CASE WHEN $has_id THEN name END
  RETURN min(id(n)) AS id
}
RETURN collect(id) AS ids
