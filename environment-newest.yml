# The newest Python, on which tests/installed tries the stable ABI's wheel, and the installer that
# those tests use. ./dev creates it in .env-newest.
name: genz-newest
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - uv=0.12
