"""The stored warehouse: its own records, and the engines that hold it."""
