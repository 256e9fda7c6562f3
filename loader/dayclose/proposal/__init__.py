"""What `dayclose setup` makes of a folder of exports."""
