"""The lower bounds on the moves that are still to make."""
