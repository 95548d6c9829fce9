"""How each kind of input maps onto the generator's types."""
