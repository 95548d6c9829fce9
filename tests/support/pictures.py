"""Jobs to draw."""

from flinklint.files import ProjectFiles
from flinklint.report.graph.render import render_graph
from flinklint.rules.registry import RULES
from flinklint.rules.run import findings_in
from tests.support.scripts import read_body

BRANCHING = """
env.set_parallelism(4)
parsed = numbers().map(abs).name("parse")
parsed.filter(bool).name("audit").print()
scored = parsed.map(abs).name("score").set_parallelism(2)
scored.filter(bool).name("large").key_by(abs).map(abs).name("rank").slot_sharing_group("heavy")
"""

AWKWARD_NAME = (
    r"""</b><script>alert(1)</script> "q" 'a' \N & `c` **b** style:#f; fa:fa-user $$x$$ ] | 漢字"""
)
AWKWARD = f"""
env.set_parallelism(2)
numbers({AWKWARD_NAME!r}).slot_sharing_group({AWKWARD_NAME!r}).rebalance().map(abs).print()
"""

WIDE = """
env.set_parallelism(2)
ends = []
for topic in range(20):
    first = stream = numbers(f"topic {topic}").slot_sharing_group(f"group {topic % 3}")
    for step in range(9):
        stream = stream.key_by(abs).map(abs, Types.LONG()).name(f"step {topic}.{step}")
    ends.append(stream.union(first))
ends[0].union(*ends[1:]).print()
"""


def draw(body, form, tmp_path):
    job_file = read_body(body, tmp_path)
    findings = findings_in(job_file, RULES)
    return render_graph(form, [job_file], findings, ProjectFiles(tmp_path), colour=False)
