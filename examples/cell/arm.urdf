<?xml version="1.0"?>
<!-- An arm of six joints. With all at 0, the upper arm stands upright and the rest points along x.
     The hand's frame lies between its jaws, which are drawn open. -->
<robot name="arm">
  <link name="base">
    <collision>
      <origin xyz="0 0 0.11"/>
      <geometry><cylinder radius="0.07" length="0.22"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.085"/></geometry>
    </collision>
  </link>
  <link name="upper_arm">
    <collision>
      <origin xyz="0 0 0.2"/>
      <geometry><cylinder radius="0.035" length="0.4"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.4"/>
      <geometry><sphere radius="0.05"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <collision>
      <origin xyz="0.15 0 0" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.025" length="0.3"/></geometry>
    </collision>
  </link>
  <link name="cuff">
    <collision>
      <origin xyz="0.325 0 0" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.02" length="0.05"/></geometry>
    </collision>
    <collision>
      <origin xyz="0.35 0 0"/>
      <geometry><sphere radius="0.03"/></geometry>
    </collision>
  </link>
  <link name="flange">
    <collision>
      <origin xyz="0.055 0 0" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.018" length="0.06"/></geometry>
    </collision>
  </link>
  <link name="hand">
    <collision>
      <origin xyz="-0.06 0 0"/>
      <geometry><box size="0.03 0.1 0.04"/></geometry>
    </collision>
    <collision>
      <origin xyz="-0.01 0.044 0"/>
      <geometry><box size="0.07 0.012 0.03"/></geometry>
    </collision>
    <collision>
      <origin xyz="-0.01 -0.044 0"/>
      <geometry><box size="0.07 0.012 0.03"/></geometry>
    </collision>
  </link>

  <joint name="waist" type="revolute">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.3"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="50" velocity="2"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.7" upper="1.7" effort="50" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.4"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.3" upper="1.3" effort="50" velocity="2"/>
  </joint>
  <joint name="forearm_roll" type="revolute">
    <parent link="forearm"/>
    <child link="cuff"/>
    <origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-3" upper="3" effort="50" velocity="2"/>
  </joint>
  <joint name="wrist" type="revolute">
    <parent link="cuff"/>
    <child link="flange"/>
    <origin xyz="0.35 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="50" velocity="2"/>
  </joint>
  <joint name="hand_roll" type="revolute">
    <parent link="flange"/>
    <child link="hand"/>
    <origin xyz="0.16 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-3" upper="3" effort="50" velocity="2"/>
  </joint>
</robot>
