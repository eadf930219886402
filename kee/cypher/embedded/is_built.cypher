// Fails on an emptied file, which ladybug opens as a database with no tables.
MATCH (w:Word {name: ''})
RETURN w.name
