"""What rules share: questions about a job, and the making of findings. No rule lives here."""
