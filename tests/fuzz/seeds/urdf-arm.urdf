<?xml version="1.0"?>
<!-- -- R&D -- -->
<robot name="arm &amp; hand">
<link name="base"><collision><geometry><cylinder radius="0.1" length="0.4"/></geometry></collision></link>
<link name="upper"><collision><origin xyz="0.75 0 0"/><geometry><box size="1.5 0.1 0.1"/></geometry></collision></link>
<link name="fore"><collision><origin xyz="0.6 0 0" rpy="0.1 0 0"/><geometry><mesh filename="package://stage/obj-cube.obj" scale="1.2 -0.1 0.1"/></geometry></collision></link>
<link name="hand"><visual><geometry><box size="0.01 0.01 0.01"/></geometry></visual><sensor><origin xyz="0 0 1"/></sensor></link>
<link name="left"><collision><geometry><sphere radius="0.02"/></geometry></collision></link>
<link name="right"><collision><origin quat_xyzw="0 0.6 0 0.8"/><geometry><capsule radius="0.01" length="0.02"/></geometry></collision></link>
<joint name="shoulder" type="revolute"><parent link="base"/><child link="upper"/><axis xyz="0 0 1"/><limit lower="-3" upper="3"/></joint>
<joint name="elbow" type="continuous"><parent link="upper"/><child link="fore"/><origin xyz="1.5 0 0"/><axis xyz="0 0 1"/></joint>
<joint name="wrist" type="fixed"><parent link="fore"/><child link="hand"/><origin xyz="1.3 0 0"/></joint>
<joint name="grip" type="prismatic"><parent link="hand"/><child link="left"/><axis xyz="0 1 0"/><limit lower="0" upper="0.2"/></joint>
<joint name="twin" type="prismatic"><parent link="hand"/><child link="right"/><axis xyz="0 1 0"/><mimic joint="grip" multiplier="-1" offset="-0.1"/></joint>
</robot>
