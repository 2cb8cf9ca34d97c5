"""How large a file can be. Kept apart from `tables`, which is slow to import."""

MEGABYTE = 2**20
BROWSER_LIMIT = 50 * MEGABYTE
COMMAND_LIMIT = 500 * MEGABYTE
BROWSER_CELLS = 20 * 10**6


def cell_limit(limit: int) -> int:
    """The most cells in a table, where a file can have `limit` bytes."""
    return BROWSER_CELLS * max(1, limit // BROWSER_LIMIT)
