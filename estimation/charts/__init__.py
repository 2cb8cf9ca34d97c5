"""Results as Plotly figures. They are plain dictionaries, which cost almost nothing to build."""
