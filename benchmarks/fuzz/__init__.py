"""The fuzzer. `__main__` runs it, and each of `logs`, `files` and `typed` lists its `READERS`."""
