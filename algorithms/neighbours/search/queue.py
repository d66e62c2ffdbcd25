"""A priority queue, as a binary heap whose least entry is first. Each function returns the new length."""

from ...compiled import compiled_step
from ..best import Best, beats


@compiled_step
def push(heap: Best, length: int, item: int, key: float) -> int:
    at = length
    while at > 0:
        parent = (at - 1) // 2
        if not beats(heap, parent, item, key):
            break
        heap.rows[at], heap.keys[at] = heap.rows[parent], heap.keys[parent]
        at = parent
    heap.rows[at], heap.keys[at] = item, key
    return length + 1


@compiled_step
def pop(heap: Best, length: int) -> int:
    at, length = 0, length - 1
    item, key = heap.rows[length], heap.keys[length]
    while 2 * at + 1 < length:
        child = 2 * at + 1
        if child + 1 < length and beats(heap, child, heap.rows[child + 1], heap.keys[child + 1]):
            child += 1
        if beats(heap, child, item, key):
            break
        heap.rows[at], heap.keys[at] = heap.rows[child], heap.keys[child]
        at = child
    heap.rows[at], heap.keys[at] = item, key
    return length
