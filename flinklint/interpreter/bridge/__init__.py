"""Where the script meets the host's models, and code that cannot be read."""
