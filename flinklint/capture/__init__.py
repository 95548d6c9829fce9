"""Running a script under real PyFlink, up to submission, and writing down what Flink built."""
