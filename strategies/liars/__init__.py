"""Hiders that lie about what the seeker has found."""
