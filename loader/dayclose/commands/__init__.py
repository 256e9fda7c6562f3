"""What the user asked for, one module to a command."""
