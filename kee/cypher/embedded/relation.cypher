CREATE REL TABLE IF NOT EXISTS {table}(
  FROM {head} TO {tail},
  kb STRING, weight DOUBLE, count INT64, cause_role STRING, effect_role STRING, relation STRING
);
ALTER TABLE {table} ADD IF NOT EXISTS FROM {head} TO {tail}
