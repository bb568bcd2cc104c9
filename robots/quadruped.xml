<!-- A four-legged robot of 10 kg, drawn as it stands. Each leg has three position servos. -->
<mujoco model="quadruped">
  <compiler angle="radian"/>
  <option timestep="0.01" integrator="implicitfast"/>
  <size memory="256K"/>
  <default>
    <!-- The feet and the trunk touch the floor, and no part touches another. -->
    <geom contype="0" conaffinity="0"/>
    <joint axis="0 1 0" armature="0.02" damping="0.2"/>
    <position kp="40" kv="1" forcerange="-20 20"/>
    <default class="side">
      <joint axis="1 0 0" range="-0.7 0.7"/>
      <position ctrlrange="-0.5 0.5"/>
    </default>
    <default class="hip">
      <joint range="-1.2 1.2"/>
      <position ctrlrange="-0.9 0.9"/>
    </default>
    <default class="knee">
      <joint range="-1.1 1.1"/>
      <position ctrlrange="-0.9 0.9"/>
    </default>
    <default class="thigh">
      <geom type="capsule" fromto="0 0 0 -0.11 0 -0.14" size="0.025" mass="0.7"/>
    </default>
    <default class="shin">
      <geom type="capsule" fromto="0 0 0 0.11 0 -0.14" size="0.014" mass="0.2"/>
    </default>
    <default class="foot">
      <geom type="sphere" pos="0.11 0 -0.14" size="0.022" mass="0.05" contype="1"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1"/>
    <body name="trunk" pos="0 0 0.302">
      <freejoint/>
      <geom name="trunk" type="box" size="0.22 0.09 0.045" mass="6.2" contype="1"/>
      <body name="front left thigh" pos="0.19 0.12 0">
        <joint name="front left side" class="side"/>
        <joint name="front left hip" class="hip"/>
        <geom class="thigh"/>
        <body name="front left shin" pos="-0.11 0 -0.14">
          <joint name="front left knee" class="knee"/>
          <geom class="shin"/>
          <geom class="foot"/>
        </body>
      </body>
      <body name="front right thigh" pos="0.19 -0.12 0">
        <joint name="front right side" class="side"/>
        <joint name="front right hip" class="hip"/>
        <geom class="thigh"/>
        <body name="front right shin" pos="-0.11 0 -0.14">
          <joint name="front right knee" class="knee"/>
          <geom class="shin"/>
          <geom class="foot"/>
        </body>
      </body>
      <body name="hind left thigh" pos="-0.19 0.12 0">
        <joint name="hind left side" class="side"/>
        <joint name="hind left hip" class="hip"/>
        <geom class="thigh"/>
        <body name="hind left shin" pos="-0.11 0 -0.14">
          <joint name="hind left knee" class="knee"/>
          <geom class="shin"/>
          <geom class="foot"/>
        </body>
      </body>
      <body name="hind right thigh" pos="-0.19 -0.12 0">
        <joint name="hind right side" class="side"/>
        <joint name="hind right hip" class="hip"/>
        <geom class="thigh"/>
        <body name="hind right shin" pos="-0.11 0 -0.14">
          <joint name="hind right knee" class="knee"/>
          <geom class="shin"/>
          <geom class="foot"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position joint="front left side" class="side"/>
    <position joint="front left hip" class="hip"/>
    <position joint="front left knee" class="knee"/>
    <position joint="front right side" class="side"/>
    <position joint="front right hip" class="hip"/>
    <position joint="front right knee" class="knee"/>
    <position joint="hind left side" class="side"/>
    <position joint="hind left hip" class="hip"/>
    <position joint="hind left knee" class="knee"/>
    <position joint="hind right side" class="side"/>
    <position joint="hind right hip" class="hip"/>
    <position joint="hind right knee" class="knee"/>
  </actuator>
</mujoco>
