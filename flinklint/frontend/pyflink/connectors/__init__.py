"""What each connector adds to a graph."""
