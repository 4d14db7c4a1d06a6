"""The JSON service, and the board that uses it: in a browser, in a notebook, and as a replay."""
