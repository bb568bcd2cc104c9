# The tools that package genz, and the oldest Python of the stable ABI's wheel, which builds it.
# ./dev creates it in .env-wheel.
name: genz-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - nanobind=2.12
  - scikit-build-core=1.1
  - auditwheel=6.6
