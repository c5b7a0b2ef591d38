"""The players of other libraries."""
