"""From a package of files to typed staging tables."""
