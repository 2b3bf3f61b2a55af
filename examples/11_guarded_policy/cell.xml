<!-- An arm of six joints among obstacles. Each joint has a position servo with a torque limit. -->
<mujoco model="cell">
  <compiler angle="radian"/>
  <option timestep="0.001" integrator="implicitfast"/>
  <default>
    <joint axis="0 1 0" armature="0.1" damping="0.5" frictionloss="0.2"/>
    <position kp="6000" kv="120" forcerange="-150 150"/>
    <default class="wrist">
      <position kp="1500" kv="30" forcerange="-30 30"/>
    </default>
  </default>
  <asset>
    <mesh name="wedge" vertex="0 0 0  .3 0 0  0 .3 0  .3 .3 0  0 0 .5  0 .3 .5"/>
  </asset>
  <worldbody>
    <light pos="0 0 3"/>
    <geom name="floor" type="plane" size="2 2 0.1"/>
    <geom name="table" type="box" pos="0.65 0 0.3" size="0.2 0.4 0.015"/>
    <geom name="pane" type="box" pos="0 -0.55 0.5" size="0.35 0.002 0.5"/>
    <geom name="pole" type="cylinder" pos="0.1 0.5 0.6" size="0.01 0.6"/>
    <geom name="lamp" type="ellipsoid" pos="0.35 0 1" size="0.15 0.1 0.05"/>
    <geom name="wedge" type="mesh" mesh="wedge" pos="-0.75 0 0"/>
    <body name="base">
      <geom type="cylinder" pos="0 0 0.06" size="0.09 0.06"/>
      <body name="turret" pos="0 0 0.13" gravcomp="1">
        <joint name="pan" axis="0 0 1" range="-3 3"/>
        <geom type="cylinder" pos="0 0 0.07" size="0.06 0.07"/>
        <body name="upper_arm" pos="0 0 0.14" gravcomp="1">
          <joint name="shoulder" range="-1.8 1.8"/>
          <geom type="capsule" fromto="0 0 0 0 0 0.38" size="0.04"/>
          <body name="forearm" pos="0 0 0.38" gravcomp="1">
            <joint name="elbow" range="-2.7 2.7"/>
            <geom type="capsule" fromto="0 0 0 0 0 0.17" size="0.035"/>
            <body name="sleeve" pos="0 0 0.17" gravcomp="1">
              <joint name="roll" axis="0 0 1" range="-3 3"/>
              <geom type="capsule" fromto="0 0 0 0 0 0.17" size="0.03"/>
              <body name="wrist" pos="0 0 0.17" gravcomp="1">
                <joint name="pitch" range="-2 2"/>
                <geom type="capsule" fromto="0 0 0 0 0 0.08" size="0.025"/>
                <body name="hand" pos="0 0 0.11" gravcomp="1">
                  <joint name="twist" axis="0 0 1" range="-3 3"/>
                  <geom type="box" size="0.06 0.02 0.015"/>
                  <geom type="box" pos="0.05 0 0.05" size="0.006 0.012 0.035"/>
                  <geom type="box" pos="-0.05 0 0.05" size="0.006 0.012 0.035"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <contact>
    <exclude body1="base" body2="turret"/>
  </contact>
  <actuator>
    <position joint="pan"/>
    <position joint="shoulder"/>
    <position joint="elbow"/>
    <position joint="roll" class="wrist"/>
    <position joint="pitch" class="wrist"/>
    <position joint="twist" class="wrist"/>
  </actuator>
</mujoco>
