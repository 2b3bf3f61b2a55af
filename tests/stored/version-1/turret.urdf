<robot name="turret">
  <!-- No two links meet, the flag has only a visual shape, and the jaw is held by the tests. -->
  <link name="base"><collision><geometry><box size="0.2 0.2 0.1"/></geometry></collision></link>
  <link name="boom">
    <collision><origin xyz="0.5 0 0"/><geometry><box size="1 0.05 0.05"/></geometry></collision>
  </link>
  <link name="flag">
    <visual><origin xyz="0.5 0 0.2"/><geometry><sphere radius="0.05"/></geometry></visual>
  </link>
  <link name="jaw"><collision><geometry><sphere radius="0.02"/></geometry></collision></link>
  <joint name="turn" type="continuous">
    <parent link="base"/><child link="boom"/><origin xyz="0 0 0.3"/><axis xyz="0 0 1"/>
  </joint>
  <joint name="mast" type="fixed"><parent link="boom"/><child link="flag"/></joint>
  <joint name="reach" type="prismatic">
    <parent link="boom"/><child link="jaw"/><origin xyz="1.1 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.5" upper="0.2"/>
  </joint>
</robot>
