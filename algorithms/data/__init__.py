"""Points and where they come from: samples and tables."""
