"""Mutation testing of the code that makes proofs, with Cosmic Ray's operators: `python -m benchmarks.kernel`.

A mutant replaces its module in a forked child, which runs the kernel's tests. No file is changed.
"""

import argparse
import ast
import os
import re
import signal
import sys
from collections.abc import Iterator
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from types import ModuleType

import pytest
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

TESTS = Path(__file__).parent.parent / "tests/derive/prover/test_kernel.py"
MODULES = ("derive.prover.kernel",)
MOST_SECONDS = 20
# Whether `is` differs from `==` on a constant is up to the interpreter, so no test could tell.
IDENTITY = re.compile(r"_(Eq_Is|NotEq_IsNot)$")


def _behaviour(source: str) -> str | None:
    """The code without its annotations, in which `|` is not an operator."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return None
    for node in ast.walk(tree):
        for name in {"annotation", "returns"}.intersection(node._fields):
            setattr(node, name, None)
    return ast.dump(tree)


def mutants(source: str) -> Iterator[str]:
    seen = {_behaviour(source), None}
    for operator in (get_operator(name) for name in operator_names() if not IDENTITY.search(name)):
        occurrence = 0
        while not operator.arguments() and (mutant := mutate_code(source, operator(), occurrence)):
            occurrence += 1
            if (behaviour := _behaviour(mutant)) not in seen:
                seen.add(behaviour)
                yield mutant


def _test(module: ModuleType, source: str) -> None:
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    exec(compile(source, str(module.__file__), "exec"), vars(module))
    for other in [one for name, one in sys.modules.items() if name.startswith("derive.")]:
        imported = [
            name for name, value in vars(other).items() if getattr(value, "__module__", "") == module.__name__
        ]
        vars(other).update({name: getattr(module, name) for name in imported if hasattr(module, name)})
    sys.exit(pytest.main(["-x", "-p", "no:cacheprovider", "--assert=plain", str(TESTS)]))


def passes(module: ModuleType, source: str) -> bool:
    child = get_context("fork").Process(target=_test, args=(module, source))
    child.start()
    child.join()
    return child.exitcode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kernel", description=__doc__)
    parser.add_argument("modules", nargs="*", default=MODULES)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("z3", "chalkproof.documents.markdown", "chalkproof.notes.reading"):
        import_module(name)  # once, and not in every child
    total = killed = 0
    for module in map(import_module, parser.parse_args().modules):
        source = Path(str(module.__file__)).read_text(encoding="utf-8")
        if not passes(module, source):
            sys.exit(f"{TESTS.name} fails with no mutation")
        for mutant in mutants(source):
            total += 1
            if not passes(module, mutant):
                killed += 1
                continue
            pairs = enumerate(zip(source.splitlines(), mutant.splitlines(), strict=False), 1)
            number, line = next((number, new.strip()) for number, (old, new) in pairs if old != new)
            print(f"{module.__name__}:{number}: {line}: SURVIVED", flush=True)
    print(f"{killed} of {total} mutants killed")
    return int(killed < total)


if __name__ == "__main__":
    sys.exit(main())
