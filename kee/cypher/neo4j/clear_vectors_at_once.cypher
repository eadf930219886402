MATCH (w:Word {kee: true})
WHERE w[$property] IS NOT NULL
REMOVE w[$property]
