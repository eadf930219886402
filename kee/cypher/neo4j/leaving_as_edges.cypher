RETURN collect(id(a)) AS near, collect(id(b)) AS far, collect(COUNT { (b)--() }) AS degree,
       collect(type(r)) AS relation, collect(weight) AS weight, collect(startNode(r) = a) AS forward
