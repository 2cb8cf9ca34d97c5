"""The Density page: a table, the densities fitted to it, and a view for each use of them."""
