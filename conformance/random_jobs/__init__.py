"""Seeded random PyFlink jobs over the whole DataStream API."""
