"""A made-up retailer, to try dayclose on."""
