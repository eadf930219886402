LOAD FROM $names
MATCH (:{label} {{name: wanted}})
RETURN wanted
