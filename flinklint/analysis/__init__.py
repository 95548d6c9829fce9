"""From paths to jobs and findings. Nothing here prints or exits."""
