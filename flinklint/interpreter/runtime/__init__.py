"""Python's operations on values, whatever syntax asks for them."""
