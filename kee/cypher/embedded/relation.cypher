CREATE REL TABLE {table}(
  {ends}, kb STRING, weight DOUBLE, count INT64, cause_role STRING, effect_role STRING, relation STRING
)
