# Other people's programs, which the examples and tests/clients run genz with. ./dev creates it in
# .env-clients.
name: genz-clients
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytest=9
  - gymnasium=1.2
  - stable-baselines3=2.7
  - pytorch-cpu=2
  - onnx=1.22
  - onnxruntime=1.*=*cpu*
  - firefox
  - gtk3  # this and the next are Firefox's, whose package does not ask for them
  - alsa-lib
  - geckodriver
  - selenium=4
  - pillow
  - pyyaml
  - scipy
  - pip
  - pip:
      - ir-sim>=2.12,<3
      - minigrid>=3,<4
      - gymnasium-robotics>=1.4,<2
      - mujoco>=3.3,<3.4  # its Fetch environments fail with MuJoCo 4
