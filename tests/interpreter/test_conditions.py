"""Unknown conditions: merged where they leave the graph alone, variants where they do not."""

import itertools
import random
from textwrap import dedent

import pytest

from flinklint import limits
from tests.support.toy_host import only, shown, steps, variants

UNKNOWNS = "from elsewhere import a, b, c, items\n"


def outcomes(code):
    return {
        tuple(condition.text for condition in run.conditions): shown(run.host.steps)
        for run in variants(UNKNOWNS + dedent(code))
    }


def test_a_branch_that_touches_the_graph_gives_two_variants():
    assert outcomes("if a:\n  step(1)\nstep(2)") == {("`a` true",): [1, 2], ("`a` false",): [2]}


def test_branches_that_leave_the_graph_alone_give_one():
    assert outcomes("x = 0\n" + "if a():\n  x += 1\n  print(x)\n" * 40 + "step(1)") == {(): [1]}


def test_a_condition_keeps_its_answer():
    code = "if a:\n  step(1)\nif not a:\n  step(2)\nstep(3)"
    assert outcomes(code) == {("`a` true",): [1, 3], ("`a` false",): [2, 3]}


def test_an_unknown_equals_only_one_constant():
    code = "if a == 'x':\n  step(a)\nif a == 'y':\n  step(a)\nstep(0)"
    assert sorted(outcomes(code).values(), key=str) == [["x", 0], ["y", 0], [0]]


@pytest.mark.parametrize(
    "choice",
    [
        "p = 2\nif a:\n  p = 4",
        "p = (2 if a else 1) * 2",
        "def f():\n  if a:\n    return 4\n  return 2\np = f()",
        "d = {'p': 2}\nif a:\n  d['p'] = 4\np = d['p']",
        "d = {}\nif a:\n  d['p'] = 4\np = d.get('p', 2)",
        "xs = [0, 0]\nif a:\n  xs += [0, 0]\np = len(xs)",
        "class C:\n  p = 2\nc = C()\nif a:\n  c.p = 4\np = c.p",
        "class C: pass\nc = C()\nif a:\n  c.p = 4\np = getattr(c, 'p', 2)",
        "try:\n  if a:\n    raise ValueError\n  p = 2\nexcept ValueError:\n  p = 4",
        "for p in (4, 2):\n  if a:\n    break",
        "p = ((lambda: 4) if a else (lambda: 2))()",
        "p = {'small': {'p': 2}, 'large': {'p': 4}}[a]['p']",
        "p = {'large': 4}.get(a, 2)",
        "import enum\nclass Size(enum.Enum):\n  S = 2\n  L = 4\np = Size(a).value",
        "try:\n  import optional\n  p = 4\nexcept ImportError:\n  p = 2",
        "def up():\n  try:\n    a()\n    return True\n  except OSError:\n    return False\n"
        "p = 4 if up() else 2",
        "p = max(x for x in (2, 4) if x == 2 or a)",
    ],
)
def test_a_choice_becomes_variants_when_it_reaches_the_graph(choice):
    assert sorted(outcomes(f"{choice}\nstep(p)").values()) == [[2], [4]]
    assert outcomes(f"{choice}\nstep(1)") == {(): [1]}


@pytest.mark.parametrize(
    "guard",
    [
        "if not a(): raise ValueError('no')",
        "if not a(): sys.exit(1)",
        "if not a(): return",
        "if a():\n    pass\n  else:\n    raise SystemExit",
        "assert a()",
        "for x in items:\n    if x.bad: return",
        "while not a(): time.sleep(1)",
        "while True:\n    if a(): break\n    time.sleep(1)",
        "for n in range(30):\n    if a(): break\n  else:\n    raise TimeoutError",
        "for n in range(9):\n    try:\n      a()\n      break\n    except OSError: time.sleep(n)",
    ],
)
def test_a_guard_is_passed(guard):
    code = f"import sys, time\ndef main():\n  step(1)\n  {guard}\n  step(2)\nmain()"
    assert steps(UNKNOWNS + code) == [1, 2]


@pytest.mark.parametrize(
    "attempt",
    [
        "try:\n  p = int('4')\nexcept ValueError:\n  p = 2\nstep(p)",
        "try:\n  a()\n  step(4)\nexcept OSError:\n  p = 2",
        "try:\n  import toy, optional\n  p = 4\nexcept ImportError:\n  p = 2\nstep(p)",
        "p = 4\ntry:\n  a()\nexcept OSError:\n  p = None\nstep(p)",
    ],
)
def test_a_handler_that_is_no_fallback_is_not_followed(attempt):
    assert steps(UNKNOWNS + attempt) == [4]


def test_a_fallback_does_not_hide_another_exception():
    run = only(UNKNOWNS + "try:\n  a()\n  start().refuse()\nexcept KeyError:\n  p = 2\nstep(p)")
    assert run.failure.payload == "rejection"


@pytest.mark.parametrize(
    ("condition", "shown_as"),
    [
        ("a.login('me', password='hunter2')", 'a.login("...", password="...")'),
        ("a.get('https://me:hunter2@host')", 'a.get("...")'),
        ("a(f'key {b} hunter2', '''it's \\' hunter2''')", 'a(f"...", "...")'),
        ("a.get('mode', 'hunter2') == 'batch'", "a.get('mode', \"...\") == 'batch'"),
        ("a['password'] == 'hunter2'", "a['password'] == \"...\""),
        ("a['mode'] in ('x', 'y')", "a['mode'] in ('x', 'y')"),
    ],
)
def test_a_condition_is_named_without_its_secrets(condition, shown_as):
    assert (f"`{shown_as}` true",) in outcomes(f"if {condition}:\n  step(1)\nstep(2)")


def test_a_variable_is_named_in_its_condition():
    code = "import os\nx = os.getenv('AUDIT')\nif x:\n  step(1)\nstep(2)"
    assert outcomes(code) == {("AUDIT set",): [1, 2], ("AUDIT unset",): [2]}


def test_many_guards_use_up_no_variants():
    code = "def main():\n" + "  if a(): return\n" * 30 + "  step(1)\nmain()"
    assert steps(UNKNOWNS + code) == [1]


def test_an_early_return_is_a_variant_if_the_job_goes_on():
    code = "def audit():\n  if a: return\n  step(1)\naudit()\nstep(2)"
    assert outcomes(code) == {("`a` false",): [1, 2], ("`a` true",): [2]}


def test_variants_past_the_budget_are_reported():
    runs = variants(UNKNOWNS + "if a():\n  step(1)\n" * 10 + "step(2)")
    assert len(runs) == limits.VARIANTS
    assert any("variants" in gap for run in runs for gap in run.host.gaps)


def test_a_loop_over_unknown_items_is_followed_once_and_reported():
    run = only(UNKNOWNS + "first, *rest = [start().step(x) for x in items]\nfirst.step(len(rest))")
    assert shown(run.host.steps) == ["?", 0]
    assert run.host.gaps == [
        "the loop on `items` was followed for one pass, because it depends on `elsewhere.items`"
    ]


@pytest.mark.parametrize(
    "loop",
    [
        "n = 0\nfor x in items:\n  n += 1",
        "n = k = 0\nfor x in items:\n  k += 1\n  if k > 3:\n    n = 8",
        "xs = []\nwhile a():\n  xs.append(1)\nn = len(xs)",
        "n = 0\nfor i in range(10**9):\n  n += 1",
        "def g():\n  if a:\n    yield 1\nn = len(list(g()))",
        "def depth(x):\n  return 1 + depth(x.next) if x else 0\nn = depth(a) > 5",
    ],
)
def test_what_an_unknown_loop_changes_is_unknown(loop):
    assert ["?"] in outcomes(f"{loop}\nstep(n)").values()


@pytest.mark.parametrize(
    "escape",
    [
        "a(s).step(1)",
        "a({'k': [s]}).step(1)",
        "a(lambda: s).step(1)",
        "[s, start()][a].step(1)",
        "xs = [s]\nxs.extend(items)\nxs[0].step(1)",
        "getattr(s, a)().step(1)",
        "s.step(**a).step(1)",
        "for x in items:\n  s = start()\ns.step(1)",
        "class Job(a):\n  def __init__(self): self.s = s\nJob().run()",
        "import random\nrandom.choice([s]).step(1)",
    ],
)
def test_a_model_is_never_lost_silently(escape):
    assert only(f"{UNKNOWNS}s = start()\n{escape}").host.gaps


@pytest.mark.parametrize(
    "change",
    [
        "c = C()\nc.__dict__.update(a)",
        "c = C()\nfor k, v in a.items(): setattr(c, k, v)",
        "c = types.SimpleNamespace(n=1, **a)\nvars(c)[b] = 2",
        "@a\nclass D:\n  n: int = 4\nc = D(8)",
        "c = types.SimpleNamespace(n=1)\nn = 4\nglobals().update(a)\nc.n = n",
    ],
)
def test_an_attribute_that_unknown_data_may_have_set_is_unknown(change):
    assert steps(f"{UNKNOWNS}import types\nclass C: n = 4\n{change}\nstep(c.n)") == ["?"]


def test_printing_and_logging_hand_nothing_over():
    code = "import logging\ns = start()\nprint(s, repr(s))\nlogging.getLogger().log(s)\na.debug(s)"
    assert steps(UNKNOWNS + code) == []


def test_a_job_that_unreadable_code_starts_is_reported():
    run = only(UNKNOWNS + "def main(width=2): start().step(width)\na(main)")
    assert shown(run.host.steps) == ["?"]
    assert run.host.gaps == ["`main` builds a job, and how it is called depends on `elsewhere.a`"]


def test_an_unreadable_decorator_is_seen_through():
    assert steps(UNKNOWNS + "@a(1)\ndef main(config): step(config.n); step(2)\nmain()") == ["?", 2]


def random_block(rng, depth, in_loop=False):
    conditions = ["a", "b", "c", "not a", "x > 1", "len(xs) > 1", "'k' in d", "a and b", "b or c"]
    simple = ["x += 1", "x = y", "y = x * 2", "xs.append(x)", "d['k'] = y", "y = d.get('k', 7)"]
    simple += ["step(x)", "return y", "x = 3 if c else y", "o.n += x", "y = o.n", "xs = xs[1:]"]
    simple += ["break", "continue"] * in_loop
    lines = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.choice(["simple", "simple", "if", "if", "for", "try"]) if depth else "simple"
        if kind == "simple":
            lines.append(rng.choice(simple))
            continue
        condition = rng.choice(conditions)
        head = {"if": f"if {condition}:", "for": "for _ in range(2):", "try": "try:"}[kind]
        lines += [head, *random_block(rng, depth - 1, in_loop or kind == "for")]
        if kind == "try":
            lines += [f"  if {condition}: raise KeyError", "except KeyError:"]
        elif rng.random() < 0.5:
            lines.append("else:")
        else:
            continue
        lines += random_block(rng, depth - 1, in_loop)
    return [f"  {line}" for line in lines]


def random_program(seed):
    body = "\n".join(random_block(random.Random(seed), 3))
    start = "class O: n = 0\nx, y, xs, d, o = 0, 1, [], {}, O()\n"
    return f"{start}def f():\n  global x, y, xs\n{body}\nstep(f())\nstep([x, y, xs, d, o.n])"


@pytest.mark.parametrize("seed", range(100))
def test_the_variants_cover_what_cpython_does_for_every_answer(seed):
    code = random_program(seed)
    runs = variants(UNKNOWNS + code)
    found = [run.host.steps for run in runs]
    is_exact = "Unknown" not in repr(found) and not any(run.host.gaps for run in runs)
    for a, b, c in itertools.product([False, True], repeat=3):
        real = []
        exec(code, {"a": a, "b": b, "c": c, "step": real.append})
        assert real in found or not is_exact


def test_an_optional_module_is_an_unknown_condition():
    code = """
        try:
            import geo
        except ImportError:
            geo = None
        step("plain" if geo is None else "enriched")
    """
    assert [run.host.steps for run in variants(code)] == [["plain"], ["enriched"]]


@pytest.mark.parametrize(
    ("call", "width"),
    [
        ("vendor.apply_overrides(widths)", "?"),
        ("heapq.heappush(widths, 1)", "?"),
        ("vendor.send(widths)", 2),
        ("model = vendor.load_model(widths)", 2),
        ("vendor.metrics.update(widths)", 2),
    ],
)
def test_unreadable_code_changes_its_argument_only_if_its_name_says_so(call, width):
    assert steps(f"import heapq, vendor\nwidths = [2]\n{call}\nstep(widths[0])") == [width]


@pytest.mark.parametrize(
    "body",
    [
        "try:\n        if flags.skip: return\n    finally: widths.append(2)",
        "with Closing():\n        if flags.skip: return",
    ],
)
def test_a_path_that_leaves_early_still_cleans_up(body):
    code = f"""import flags
widths = []
class Closing:
    def __enter__(self): pass
    def __exit__(self, *details): widths.append(2)
def prepare():
    {body}
prepare()
step(widths)"""
    assert steps(code) == [[2]]


def test_a_return_from_a_loop_over_a_generator_is_followed():
    code = """
        import flags
        def topics():
            yield "orders"
        def pick():
            for topic in topics():
                if flags.enabled: return topic
            return "none"
        step(pick())
    """
    assert [run.host.steps for run in variants(code)] == [["orders"], ["none"]]
