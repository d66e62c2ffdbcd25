"""Tree diagrams and galleries, laid out once as plain shapes that any renderer can draw."""
