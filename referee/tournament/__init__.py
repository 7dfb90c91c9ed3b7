"""From a tournament file to stored games: config, schedule, workers and submissions."""
