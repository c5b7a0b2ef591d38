"""The check that learners with a prior share."""

from collections.abc import Sequence


def check_prior(prior: Sequence[float] | None, count: int, what: str = "actions") -> str | None:
    """Why a prior does not suit so many actions, or sites; None if it does."""
    if prior is None or len(prior) == count:
        return None
    return f"its prior has {len(prior)} weights for {count} {what}"
