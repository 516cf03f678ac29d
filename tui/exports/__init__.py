"""Writing results as files for a spreadsheet or a slide."""
