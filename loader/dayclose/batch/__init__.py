"""One batch, step by step: stage it, build it, publish it. The caller holds the home's lock."""
