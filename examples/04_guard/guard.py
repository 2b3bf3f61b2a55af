"""A joystick swings an arm at a screen, and then away. The guard stops the arm short of it."""

import clearway

arm = clearway.Robot.load("examples/cell/arm.urdf", limits="examples/cell/joint_limits.yaml")
checker = clearway.Checker(arm, clearway.World.load("examples/cell/cell.yaml"), margin=0.005)

state = arm.state([-1, 0, 0.5, 0, 0.5, 0])
guard = clearway.Guard(checker, state, period=0.002)

for waist in 1.5, -1:
    command = [waist, 0, 0.5, 0, 0.5, 0]
    for _ in range(3000):
        step = guard.tick(state, command)
        state = step.setpoint  # in place of sending it to the arm, and reading the encoders
    print(f"told to go to {waist}, the waist is at {state[0]:.2f}: {step}")
