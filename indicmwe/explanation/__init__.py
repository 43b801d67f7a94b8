"""Why a text has the MWEs that it has, which ones it nearly had, and how to change that."""
