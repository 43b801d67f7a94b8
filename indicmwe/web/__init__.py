"""The review page: a server on this machine alone, and the files of the page."""
