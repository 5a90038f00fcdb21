"""Spreads a job's chunks over threads, processes or a Dask cluster."""
