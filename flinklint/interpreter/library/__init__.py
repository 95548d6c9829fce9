"""Small models of the libraries that job scripts use, each loaded when first imported."""
