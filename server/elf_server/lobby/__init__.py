"""All the tables together: how one is made, found, listed and put away."""
