"""The morning report: one HTML file that needs no server and no network."""
