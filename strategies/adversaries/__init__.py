"""The players that `arena.attack` and `arena.tune` build. Each is a table of numbers that a spec can hold."""
