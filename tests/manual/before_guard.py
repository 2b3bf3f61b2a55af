"""What the loop of docs/guides/guard.md takes as given: an arm that follows its setpoints."""

import clearway

checker = clearway.Checker(clearway.Robot.load("examples/scenes/arm.urdf"))
measured: object = [0, 0, 0]
setpoints = [measured]
send = setpoints.append


class Running:
    def __bool__(self) -> bool:
        return len(setpoints) < 100


running = Running()


def read_encoders() -> object:
    return setpoints[-1]


def policy(_: object) -> list[float]:
    return [1, 0, 0]
