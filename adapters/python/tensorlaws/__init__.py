"""The Python side of tensorlaws."""
