<?xml version="1.0"?>
<!-- An arm that turns on its base and bends twice. With all joints at 0, it points along x. -->
<robot name="arm">
  <link name="base">
    <collision>
      <origin xyz="0 0 0.1"/>
      <geometry><cylinder radius="0.08" length="0.2"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <collision><geometry><sphere radius="0.06"/></geometry></collision>
  </link>
  <link name="upper_arm">
    <collision>
      <origin xyz="0.2 0 0"/>
      <geometry><box size="0.4 0.05 0.05"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <collision>
      <origin xyz="0.2 0 0"/>
      <geometry><box size="0.4 0.04 0.04"/></geometry>
    </collision>
  </link>

  <joint name="waist" type="revolute">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.26"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.5" upper="2.5" effort="50" velocity="2"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-0.3" upper="1.5" effort="50" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0.4 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-2.5" upper="2.5" effort="20" velocity="2"/>
  </joint>
</robot>
