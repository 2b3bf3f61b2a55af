<robot name="mobile">
<link name="base"><collision><geometry><box size="0.4 0.4 0.1"/></geometry></collision></link>
<link name="puck"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
<link name="drone"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
<joint name="slide" type="planar"><parent link="base"/><child link="puck"/><origin xyz="0 0 0.3"/><axis xyz="0 0 1"/></joint>
<joint name="fly" type="floating"><parent link="base"/><child link="drone"/><origin xyz="0 0 1"/></joint>
</robot>
