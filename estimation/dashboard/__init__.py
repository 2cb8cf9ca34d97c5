"""The pages, and the parts that they share."""

import os

# Arrow's own allocator keeps about 100 MB after a large file, whatever it is asked to release.
# The choice is read once, when Arrow is imported, so it cannot wait for the first page.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
