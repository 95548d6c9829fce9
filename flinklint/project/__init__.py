"""What a project says about its jobs: settings, version pins, cluster files, and its files."""
