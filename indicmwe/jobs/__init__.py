"""Tags whole files and folders: in one process, on all cores, or on a Dask cluster."""
