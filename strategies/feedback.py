"""What a strategy may need to see. Each check gives the reason for `fits`, or None where the seat shows it."""

import arena


def check_sees_rewards(seat: arena.Seat) -> str | None:
    """For a strategy that reads `turn.rewards` or `turn.site_rewards`."""
    return None if seat.sees_rewards else "it must see what every action would have earned"


def check_sees_opponent(seat: arena.Seat) -> str | None:
    """For a strategy that reads `turn.opponent_action` or `turn.opponent_picks`."""
    return None if seat.sees_opponent else "it must see the moves of one opponent"


def check_sees_others(seat: arena.Seat) -> str | None:
    """For a strategy that reads `turn.opponent_profile`."""
    return None if seat.sees_rewards and seat.n_seats > 1 else "it must see the others' moves"
