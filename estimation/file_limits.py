"""How large a file can be. Kept apart from `tables`, which is slow to import."""

MEGABYTE = 2**20
BROWSER_LIMIT = 50 * MEGABYTE
COMMAND_LIMIT = 500 * MEGABYTE
