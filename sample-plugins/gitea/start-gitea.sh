#!/usr/bin/env bash
# start-gitea.sh PORT DATABASE REPOSITORIES: serves that data on loopback, creating it if need be.
set -euo pipefail
# shellcheck source=../examples.bash
source "$(dirname "$0")/../examples.bash"

port=$1
database=$(realpath "$2")
repositories=$(realpath "$3")

find_instance
[[ -x $instance/gitea ]] || die "run example.sh first, which installs Gitea"

home=$database.home
mkdir -p "$home" "$repositories"
settings=$(<"$sample/app.ini")
settings=${settings//@PORT@/"$port"}
settings=${settings//@DATABASE@/"$database"}
echo "${settings//@REPOSITORIES@/"$repositories"}" >"$home/app.ini"
hand_over "$database" "$repositories" "$home"

cd "$home"
gitea=("${unprivileged[@]}" env -i PATH="$PATH" HOME="$home"
  "$instance/gitea" --work-path "$home" --config "$home/app.ini")
if ! "${gitea[@]}" admin user list --admin 2>/dev/null | grep -w admin@example.com >/dev/null; then
  "${gitea[@]}" migrate
  "${gitea[@]}" admin user create --admin --username admin --password sample-password \
    --email admin@example.com --must-change-password=false
fi
exec "${gitea[@]}" web
