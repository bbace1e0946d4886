"""BOLT-K, by Vedula, Maneriker and Parthasarathy. `method.BoltK` is the way in."""
