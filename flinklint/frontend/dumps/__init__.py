"""Jobs from the JSON that Flink prints, serves or stores, told apart by content."""
