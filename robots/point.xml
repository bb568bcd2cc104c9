<!-- The robot that genz's own physics simulates: a ball with a small box for a nose. -->
<mujoco model="point">
  <option timestep="0.002"/>
  <size memory="64K"/>
  <default>
    <geom density="1" contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <body name="point" pos="0 0 0.1">
      <joint name="east" type="slide" axis="1 0 0" damping="0.01"/>
      <joint name="north" type="slide" axis="0 1 0" damping="0.01"/>
      <joint name="heading" type="hinge" axis="0 0 1" damping="0.005"/>
      <geom name="ball" type="sphere" size="0.1"/>
      <geom name="nose" type="box" size="0.05 0.05 0.05" pos="0.1 0 0"/>
      <site name="centre"/>
    </body>
  </worldbody>
  <actuator>
    <motor name="thrust" site="centre" gear="0.3 0 0 0 0 0" ctrlrange="-1 1" forcerange="-0.05 0.05"/>
    <velocity name="turn" joint="heading" gear="0.3" ctrlrange="-1 1" forcerange="-0.05 0.05"/>
  </actuator>
</mujoco>
