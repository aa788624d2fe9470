#!/usr/bin/env bash
# example.sh [FLAG...]: sets up Gitea and runs the journeys against it. Flags go to `runabout run`.
set -euo pipefail
# shellcheck source=../examples.bash
source "$(dirname "$0")/../examples.bash"

readonly version=1.25.5
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/runabout/gitea

if ! gitea=$(command -v gitea); then
  gitea=$cache/bin/gitea
  if [[ ! -x $gitea ]]; then
    command -v micromamba >/dev/null ||
      die "put gitea on PATH, or micromamba, which can then install Gitea $version from conda-forge"
    echo "Installing Gitea $version in $cache" >&2
    micromamba create --yes --quiet --prefix "$cache" --override-channels --channel conda-forge \
      "gitea=$version" >&2 || die "micromamba could not install Gitea; put gitea on PATH instead"
  fi
fi
command -v git >/dev/null || install_packages git

find_instance
# A copy, because the user that Gitea runs as may not be able to reach the original.
cmp -s "$gitea" "$instance/gitea" || install "$gitea" "$instance/gitea"

run_sample "$@"
