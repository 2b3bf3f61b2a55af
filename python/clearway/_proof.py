"""Proofs that can be checked without trusting the engine."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import secrets
from pathlib import Path
from typing import Any

from . import _core
from ._arrays import File, Floats, read_file
from ._errors import ArgumentError, FileError
from ._interrupt import interruptible
from ._robot import Robot
from ._world import World


@dataclasses.dataclass(frozen=True, repr=False)
class Proof:
    """What `Checker.prove` records, and `Checker.verify` and `clearway verify` check."""

    #: The contents of its file.
    data: bytes

    @staticmethod
    def load(file: File) -> Proof:
        """Reads a proof file. Only verifying tells whether it is one."""
        return Proof(read_file(file))

    def save(self, file: File) -> None:
        """Writes a proof file. A regular file is replaced whole or not at all."""
        target = Path(os.path.realpath(file))
        draft = target.with_name(f".clearway-{secrets.token_hex(8)}.tmp")
        try:
            if target.exists() and not target.is_file():
                target.write_bytes(self.data)
                return
            draft.write_bytes(self.data)
            draft.replace(target)
        except OSError as error:
            with contextlib.suppress(OSError):
                draft.unlink()
            raise FileError(f"cannot write {file}: {error.strerror}") from None

    def __repr__(self) -> str:
        return f"a proof of {len(self.data)} bytes"


@dataclasses.dataclass(frozen=True, repr=False)
class Verification:
    """The verifier's answer. True only if the proof holds."""

    verified: bool
    #: If it is rejected, the step that failed, and why.
    step: str | None
    reason: str | None
    #: How many separating planes were confirmed.
    leaves: int
    #: Of a proof from version 0.1.0: the steps of over half a turn that hold only the short way.
    long_steps: int

    def __bool__(self) -> bool:
        return self.verified

    def __repr__(self) -> str:
        if not self.verified:
            return f"rejected at the step '{self.step}': {self.reason}"
        note = f", if {self.long_steps} steps go the short way round" if self.long_steps else ""
        return f"verified: clear at every instant{note} (planes checked: {self.leaves})"


def verify(
    checker: _core.Checker,
    robot: Robot,
    world: World,
    states: Floats | None,
    trajectory: _core.Trajectory | None,
    proof: Proof,
) -> Verification:
    """See `Checker.verify`."""
    if not isinstance(proof, Proof):
        raise TypeError(f"a Proof is needed, such as Proof.load(...), and not {proof!r}")
    settings, objects = checker.info(), world._handle

    def judge(data: bytes, short_way: bool) -> dict[str, Any]:
        claim = settings | {"short_way": short_way}
        return interruptible(
            lambda: _core.verify(robot._handle, objects, states, trajectory, data, claim)
        )

    found = judge(bytes(proof.data), False)
    if found["incomplete"]:
        # A proof of version 1 may cover less than the same files are now read as. The engine
        # records one that covers all, and the verifier trusts that no more than any other.
        with contextlib.suppress(ArgumentError):
            found = judge(_core.prove(checker, states, None, True), True)
    del found["incomplete"]
    return Verification(**found)
