from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from flinklint.report.graph.layout import Size, lay_out

sizes = st.builds(Size, st.integers(20, 400), st.integers(20, 300))


@st.composite
def graphs(draw):
    boxes = draw(st.lists(sizes, min_size=2, max_size=12))
    pairs = st.sampled_from(list(combinations(range(len(boxes)), 2)))
    return boxes, [(*pair, draw(sizes)) for pair in draw(st.lists(pairs, max_size=20))]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(graphs())
def test_edges_point_down_and_nothing_overlaps(graph):
    boxes, edges = graph
    layout = lay_out(boxes, edges)
    for source, target, _ in edges:
        assert layout.boxes[source].top + layout.boxes[source].height < layout.boxes[target].top
    for one, other in combinations([*layout.boxes, *(route[-1] for route in layout.routes)], 2):
        beside = abs(one.centre - other.centre) >= (one.width + other.width) / 2
        below = one.top >= other.top + other.height or other.top >= one.top + one.height
        assert beside or below
