# Neo4j Community with Browser, as `kee neo4j start` runs it. See docs/neo4j.md.
services:
  neo4j:
    image: neo4j:5.26.31-community
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 characters or more}
      NEO4J_server_memory_heap_max__size: 2048m
      NEO4J_server_memory_pagecache_size: 1024m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
    volumes:
      - neo4j-data:/data
    healthcheck:
      # Over HTTP, since a check by cypher-shell would put the password on a command line.
      test: ["CMD", "wget", "--quiet", "--spider", "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 60s

volumes:
  neo4j-data:
