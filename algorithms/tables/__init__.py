"""From the bytes of a file to a dataset, and back.

1. `files` turns the bytes into rows of cells, whatever the kind of file.
2. `layout` finds the header and the rows of points.
3. `columns` chooses the class and the features. `matching` does so for a file that goes with training points.
4. `rows` reads them. A row with a gap is skipped and reported, and a mistyped number is refused.

`table` and `queries` put these together.
"""
