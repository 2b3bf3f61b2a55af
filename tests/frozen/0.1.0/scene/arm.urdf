<?xml version="1.0"?>
<!-- A boom 1 long, at a height of 0.2, that turns about z and lifts. A finger slides on its tip. -->
<robot name="arm">
  <link name="base">
    <collision><geometry><mesh filename="package://scene/block.obj"/></geometry></collision>
  </link>
  <link name="turret">
    <visual><geometry><sphere radius="0.05"/></geometry></visual>
  </link>
  <link name="boom">
    <collision><origin xyz="0.5 0 0"/><geometry><box size="1 0.1 0.1"/></geometry></collision>
  </link>
  <link name="finger">
    <collision><geometry><sphere radius="0.04"/></geometry></collision>
  </link>
  <joint name="yaw" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.2"/><axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" effort="1" velocity="1"/>
  </joint>
  <joint name="lift" type="revolute">
    <parent link="turret"/><child link="boom"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="1.5" effort="1" velocity="1"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="boom"/><child link="finger"/><origin xyz="1 0 0"/><axis xyz="1 0 0"/>
    <limit lower="0" upper="0.1" effort="1" velocity="1"/>
  </joint>
</robot>
