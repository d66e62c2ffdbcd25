"""The controls and read-outs round the plane."""
