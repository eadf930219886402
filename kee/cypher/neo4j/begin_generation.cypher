CREATE (:KeeGeneration $generation)
