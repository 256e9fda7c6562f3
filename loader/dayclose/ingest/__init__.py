"""From a package of files to typed rows. It knows nothing of the warehouse."""
