MATCH (lock:KeeLock)
DELETE lock
