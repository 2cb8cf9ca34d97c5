"""The further views under a page's main chart."""
