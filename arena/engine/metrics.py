"""Where the loop finds and puts its numbers. Stored runs hold records and curves in this layout."""

# A block: first repetition, last repetition, the game's key, the noise's key; then for each seat, entrant and key.
BLOCK_HEAD = 4

# A record, one for each repetition and seat. Payoffs and `OPTIMAL` are means per round; regrets are totals.
# `PATTERN` is the evidence that the last moves were no independent draws. `DREW` is 1 if any random number was drawn.
N_COLUMNS = 11
ROUNDS, PAYOFF, BELIEVED, LIES, REGRET, OPTIMAL, NASH_GAP, LATE_NASH_GAP, SWAP_REGRET, PATTERN, DREW = range(N_COLUMNS)
METRICS = (
    "rounds",
    "payoff",
    "believed_payoff",
    "lies",
    "regret",
    "optimal",
    "nash_gap",
    "late_nash_gap",
    "swap_regret",
    "pattern",
    "drew",
)

# A point of a block's curves: how many repetitions reached it; a sum and a sum of squares for each gap; then the same
# for each quantity and seat. A large field keeps only the first two quantities.
GAPS = ("nash_gap", "cce_gap", "ce_gap")
QUANTITIES = ("payoff", "regret", "recent_payoff", "believed_payoff", "optimal")
CURVE_HEAD = 1 + 2 * len(GAPS)

# The pulse, through which others see where a running loop is, and stop it. `SEAT` is whose code is running.
# `OTHER_DRAWS` is set once a player may have drawn from a generator that is not its stream.
PULSE_SIZE = 24  # longer than its contents, so that no two pulses share a cache line
BLOCK, ROW, ROUND, SEAT, STOP, LINE, REPETITION, OTHER_DRAWS = range(8, 16)
NO_SEAT = -1
