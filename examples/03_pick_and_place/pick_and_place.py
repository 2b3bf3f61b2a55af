"""An arm takes a cup from a table, carries it upright past a screen, and sets it on a shelf."""

import clearway

empty = clearway.Robot.load("examples/cell/arm.urdf", limits="examples/cell/joint_limits.yaml")
cell = clearway.World.load("examples/cell/cell.yaml")
AHEAD, LEFT = [0, 0, 0, 1], [0, 0, 0.71, 0.71]  # the ways that the hand points


def hand_at(*pose: float) -> clearway.PoseGoal:
    return clearway.PoseGoal("hand", pose)


def straight(
    checker: clearway.Checker, so_far: clearway.Trajectory, to: clearway.PoseGoal, pause: float = 0
) -> clearway.Trajectory:
    """Adds a pause and a straight move, which is proved with what the arm then holds."""
    plan = checker.plan(so_far.positions[-1], to, linear=True)
    return checker.time(plan, after=so_far, pause=pause)


checker = clearway.Checker(empty, cell)
motion = checker.time(checker.plan([-1, 0, 0.5, 0, 0.5, 0], hand_at(0.45, 0, 0.25, *AHEAD)))
motion = straight(checker, motion, hand_at(0.55, 0, 0.25, *AHEAD))
print(f"the jaws close at {motion.duration:.2f} s")

holding = empty.pick(cell, "cup", "hand", motion.positions[-1], supports=["table", "shelf"])
checker = clearway.Checker(holding, cell)
motion = straight(checker, motion, hand_at(0.55, 0, 0.33, *AHEAD), pause=0.5)
upright = clearway.Constraint("cup")  # to within 0.05 rad
carry = checker.plan(motion.positions[-1], hand_at(0, 0.55, 0.48, *LEFT), constraints=upright)
motion = checker.time(carry, after=motion)
motion = straight(checker, motion, hand_at(0, 0.55, 0.4, *LEFT))
print(f"the jaws open at {motion.duration:.2f} s")

checker = clearway.Checker(holding.place(cell, "cup", motion.positions[-1]), cell)
motion = straight(checker, motion, hand_at(0, 0.45, 0.4, *LEFT), pause=0.5)
motion.save("motion.yaml")
print("motion.yaml is", motion)
