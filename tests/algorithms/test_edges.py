import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.ndimage import generic_filter

from algorithms.maps.edges import edges_of, unlike_round

PICTURES = arrays(np.int8, array_shapes(min_dims=2, max_dims=2, max_side=20), elements=st.integers(-2, 1))


@given(PICTURES, st.integers(1, 6))
def test_an_edge_pixel_differs_from_one_at_half_the_width(labels, width):
    label_at, steps = dict(np.ndenumerate(labels)), (width // 2, width // 2 - width)
    expected = [
        y * labels.shape[1] + x
        for (y, x), own in label_at.items()
        if any(label_at.get(other, own) != own for step in steps for other in ((y + step, x), (y, x + step)))
    ]
    assert edges_of(labels, width).tolist() == expected


@given(PICTURES, st.integers(1, 3))
def test_unlike_pixels_are_counted_as_scipy_counts_them(labels, reach):
    expected = generic_filter(labels, lambda some: (some != some[len(some) // 2]).sum(), 2 * reach + 1, mode="nearest")
    assert unlike_round(labels, np.arange(labels.size), reach).tolist() == expected.ravel().tolist()
