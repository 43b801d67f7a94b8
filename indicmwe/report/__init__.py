"""Results to look at: HTML pages, coloured terminal output and evaluation reports."""
