<!-- A differential-drive car: two driven wheels, and a sliding ball at each end. -->
<mujoco model="car">
  <option timestep="0.01" integrator="implicitfast"/>
  <size memory="128K"/>
  <default>
    <!-- Parts touch the floor, and never each other. -->
    <geom contype="1" conaffinity="0"/>
    <velocity kv="0.05" ctrlrange="-25 25" forcerange="-0.12 0.12"/>
    <default class="wheel">
      <joint axis="0 1 0" armature="0.0005"/>
      <geom type="sphere" size="0.06" mass="0.1"/>
    </default>
    <default class="caster">
      <geom type="sphere" size="0.02" mass="0.05" condim="1" priority="1"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1"/>
    <body name="car" pos="0 0 0.06">
      <freejoint/>
      <geom name="chassis" type="box" size="0.12 0.08 0.015" pos="0 0 -0.02" mass="0.8" contype="0"/>
      <geom class="caster" pos="0.12 0 -0.038"/>
      <geom class="caster" pos="-0.12 0 -0.038"/>
      <body name="left wheel" pos="0 0.14 0" childclass="wheel">
        <joint name="left"/>
        <geom/>
      </body>
      <body name="right wheel" pos="0 -0.14 0" childclass="wheel">
        <joint name="right"/>
        <geom/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <velocity name="left" joint="left"/>
    <velocity name="right" joint="right"/>
  </actuator>
  <sensor>
    <jointvel name="left_speed" joint="left"/>
    <jointvel name="right_speed" joint="right"/>
  </sensor>
</mujoco>
