"""Where values come from, and why some are not known. Every other layer builds on this."""
