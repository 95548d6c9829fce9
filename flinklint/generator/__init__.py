"""Flink itself: from transformations to the StreamGraph to the JobGraph."""
