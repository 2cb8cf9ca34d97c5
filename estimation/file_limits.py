"""How large a file can be. Kept apart from `tables`, which is slow to import."""

MEGABYTE = 2**20
BROWSER_LIMIT = 50 * MEGABYTE
COMMAND_LIMIT = 500 * MEGABYTE
# A table's size. These grow with the limit on bytes, so the command line takes ten times as much.
BROWSER_CELLS = 20 * 10**6
BROWSER_ROWS = 6 * 10**6
