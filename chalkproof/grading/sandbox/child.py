"""The process that runs a student's code. It takes pickles from the judge, and answers in lines of JSON."""

import builtins
import json
import pickle
import random
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import numpy.random

from chalkproof.grading.calls import Call, Reply, allow_recursion
from chalkproof.grading.sandbox.loader import Loader
from chalkproof.grading.sandbox.policy import Policy
from chalkproof.grading.sandbox.search import find_functions


def serve(channel: int, scratch: Path, policy: Policy) -> None:
    """Load the submission, then run each batch of inputs until the judge ends us."""
    with open(channel, "rb") as requests, open(channel, "wb", closefd=False) as replies:

        def send(message: dict[str, Any]) -> None:
            replies.write(json.dumps(message).encode() + b"\n")
            replies.flush()

        _act_as_a_notebook()
        names, skipped, hurry = pickle.load(requests)
        loader = Loader(scratch, policy, skipped, hurry, send)
        functions, report = find_functions(loader, names)
        loader.announce = lambda _: None
        send(report)
        while True:
            call, inputs = pickle.load(requests)
            _run(call, functions[call.name], inputs, loader, send)


def _act_as_a_notebook() -> None:
    sys.argv = ["submission"]
    tempfile.tempdir = None
    vars(builtins)["display"] = print
    warnings.simplefilter("ignore")
    allow_recursion()
    _seed()


def _seed() -> None:
    """So that a solution which shuffles gets the same grade each time."""
    random.seed(0)
    np.random.seed(0)
    # Where `default_rng()` takes its entropy.
    vars(np.random.bit_generator)["randbits"] = random.getrandbits


def _run(
    call: Call,
    function: Callable[..., Any],
    inputs: list[dict[str, Any]],
    loader: Loader,
    send: Callable[[dict[str, Any]], None],
) -> None:
    observe = call.bind(function)
    for data in inputs:
        _seed()
        try:
            reply: Reply = observe(data)
        except BaseException as error:
            failure = loader.failure(error)
            send({"error": failure.message, "library": failure.library})
            return
        send({"value": reply.value, "changed": reply.changed})
