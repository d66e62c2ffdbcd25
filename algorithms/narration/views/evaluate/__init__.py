"""The Evaluate view: how well the pipeline does on points that it has not seen."""
