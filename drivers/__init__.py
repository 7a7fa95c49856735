"""They work the clients as a person would, for the tests, the benchmarks and the pictures."""
