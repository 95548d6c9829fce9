"""The order of Java's HashMap and HashSet, on which a few of Flink's results depend."""


def hash_bucket(hash_code: int, entries: int, least_capacity: int = 1) -> int:
    """Where a key stands in a table that has room for `entries` at a load factor of 3/4."""
    capacity = max(least_capacity, 1 << ((entries * 4 - 1) // 3).bit_length())
    return (hash_code ^ (hash_code >> 16 & 0xFFFF)) % capacity
