// Which candidate pairs the graph joins. $ones[i] is paired with $others[$bounds[i]..$bounds[i + 1]].
// Grouping a word's neighbours with its candidates visits a hub once, however many candidates it has.
UNWIND range(0, size($ones) - 1) AS i
MATCH (a:Word {name: $ones[i]})
CALL (a, i) {
  CALL (a, i) {
    MATCH (a)-[r]-(b:Word) WHERE chosen(r)
    RETURN b.name AS other, null AS position
    UNION ALL
    MATCH (a)-[r:Sense]->(:Synset)<-[s:Sense]-(b:Word) WHERE chosen(r) AND chosen(s)
    RETURN b.name AS other, null AS position
    UNION ALL
    UNWIND range($bounds[i], $bounds[i + 1] - 1) AS position
    RETURN $others[position] AS other, position
  }
  WITH other, collect(position) AS positions, count(*) AS mentions
  WHERE mentions > size(positions)
  UNWIND positions AS position
  RETURN position
}
RETURN collect(position) AS positions
