# Shared by ./genz and ./dev: creates the conda environments and builds. Expects $root.

# Creates the environment $1 from the file $2, unless it already matches that file.
ensure_environment() {
  local prefix=$root/$1 file=$root/$2 manager
  cmp -s "$file" "$prefix/created-from.yml" && return
  manager=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "genz needs micromamba, mamba or conda on the PATH. To get micromamba, see" >&2
    echo "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    exit 1
  }
  echo "genz: creating the environment in $1 (once)" >&2
  rm -rf "$prefix"
  "$manager" env create --yes --quiet --prefix "$prefix" --file "$file" >&2
  cp "$file" "$prefix/created-from.yml"
}

# Builds the given targets. The lock keeps two first uses from building over each other.
build() (
  mkdir -p "$root/build"
  exec 9>"$root/build/lock"
  flock 9
  ensure_environment .env environment.yml
  export PATH=$root/.env/bin:$PATH
  cd "$root"
  [ build/build.ninja -nt .env/created-from.yml ] || cmake --preset release --fresh >&2
  cmake --build --preset release --target "$@" >&2
)
