"""A worker process and its game loop, and pools of them on this machine or on Dask."""
