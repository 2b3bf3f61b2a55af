<robot name="r">
<link name="base"><collision><origin xyz="0 0 -0.07"/><geometry><box size="0.1 0.1 0.1"/></geometry></collision><collision><origin xyz="0 0.4 0"/><geometry><box size="0.05 0.05 0.5"/></geometry></collision></link>
<link name="l1"><collision><origin xyz="0.25 0 0"/><geometry><box size="0.6 0.04 0.04"/></geometry></collision></link>
<joint name="pan" type="revolute"><parent link="base"/><child link="l1"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/><limit lower="-3" upper="3" effort="1" velocity="1"/></joint>
</robot>
