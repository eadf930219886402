MATCH (w:Word {kee: true})
WHERE w[$property] IS NOT NULL
CALL (w) { REMOVE w[$property] } IN TRANSACTIONS OF 20000 ROWS
