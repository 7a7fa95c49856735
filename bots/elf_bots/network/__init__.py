"""The small neural network behind `expert`, `easy` and the review, and its trained weights."""
