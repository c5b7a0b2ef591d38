"""Lists the states that a player can reach, by running its own code along every outcome of its draws."""
