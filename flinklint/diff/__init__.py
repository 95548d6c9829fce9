"""Whether a new revision of a job restores from a savepoint of the old one."""
