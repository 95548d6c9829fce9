"""A model of PyFlink's DataStream API that makes the generator's transformations."""
