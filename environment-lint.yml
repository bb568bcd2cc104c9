# The linters and the sanitizers, kept apart so that users need not download LLVM.
# ./dev creates it in .env-lint.
name: genz-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22.1
  - clangxx=22.1
  - compiler-rt=22.1
  - clang-tools=22.1
  - python=3.11
  - ruff=0.16
  - mypy=2.3
