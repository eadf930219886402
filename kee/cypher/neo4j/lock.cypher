// The uniqueness constraint makes a second transaction wait here until the first ends.
CREATE (:KeeLock {name: 'graph'})
