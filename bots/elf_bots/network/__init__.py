"""The small neural network behind `expert` and the review, and its trained weights."""
