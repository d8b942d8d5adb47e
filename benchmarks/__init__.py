"""Speed and memory of c45 beside other tree learners. Run `python -m benchmarks --help`."""
