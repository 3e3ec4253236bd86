"""Run the stages over many papers: in worker processes, on a GPU or on a Dask cluster."""
