MATCH path = {pattern}{conditions}
RETURN path
