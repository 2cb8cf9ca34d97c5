"""Results in forms that travel: a report, spreadsheets and code."""
