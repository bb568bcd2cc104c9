# Everything that builds, tests and benchmarks genz. ./genz and ./dev create it in .env.
name: genz
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=15.3
  - cmake=4.4
  - ninja=1.13
  - ccache=4
  - spot=2.16
  - onednn=3.13=threadpool*  # not OpenMP, whose library pins the process to a core under OMP_PLACES
  - libhwy=1.4
  - libmujoco=3.12
  - libonnx=1.22
  - mpich=5.0
  - cli11=2.7
  - tomlplusplus=3.3
  - yaml-cpp=0.8
  - lodepng
  - nlohmann_json=3.12
  - indicators=2.3
  - gtest=1.18
  - benchmark=1.9
  - python=3.11
  - pytest=9
  - pip
  - patchelf=0.19
  - nanobind=2.12
  - scikit-build-core=1.1
  - gymnasium=1.2
  - pandas=3.0
  - tensorboardx=2.6
