CREATE NODE TABLE Word(name STRING PRIMARY KEY);
CREATE NODE TABLE Synset(name STRING PRIMARY KEY, id STRING);
// Neo4j's spellings. An edge holds its own relation only where that has no table.
CREATE MACRO type(r) AS coalesce(r.relation, label(r));
CREATE MACRO rand() AS random()
