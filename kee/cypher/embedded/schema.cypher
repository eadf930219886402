// degree counts a node's edges, so that `kee paths` can tell a hub without visiting it.
CREATE NODE TABLE Word(name STRING PRIMARY KEY, degree INT64);
CREATE NODE TABLE Synset(name STRING PRIMARY KEY, degree INT64, id STRING);
// Neo4j's spellings. An edge holds its own relation only where that has no table.
CREATE MACRO type(r) AS coalesce(r.relation, label(r));
CREATE MACRO rand() AS random()
