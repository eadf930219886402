// The relation is a parameter, so no name can be read as Cypher.
UNWIND range(0, size($head) - 1) AS i
MATCH (a) WHERE id(a) = $head[i]
MATCH (b) WHERE id(b) = $tail[i]
CREATE (a)-[:$($relation) {
  kee: $id, kb: $kb, weight: $weight[i], count: $count[i],
  cause_role: $cause_role[i], effect_role: $effect_role[i]
}]->(b)
RETURN count(*) AS edges
