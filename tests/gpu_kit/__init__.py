"""The kit that checks and times Dragoman on a GPU. docs/gpu.md describes it."""
