#!/usr/bin/env bash
# Shows a planted bug being found, shrunk and replayed. Exits with 0 only if all of that happened.
set -euo pipefail

build=$(realpath "${RUNABOUT_BUILD:-$(dirname "$0")/../../build}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The sample's folder in miniature, so that any build serves and nothing is left behind.
export PATH=$build/bin:$PATH
cp "$build/plugins/forum.so" journeys.so
printf '%s\n' 'app = "forum-app --port {port} --db {db}"' 'db = "sqlite:.runabout/forum.db"' >runabout.toml

fail() {
  echo "The demo failed: $*" >&2
  exit 1
}

# show STATUS CAPTION COMMAND...: runs the command, which must exit with that status.
show() {
  local expected=$1 caption=$2 status=0
  shift 2
  printf '\n# %s\n$ %s\n' "$caption" "$*"
  "$@" || status=$?
  ((status == expected)) || fail "that command exited with $status, not $expected"
}

export FORUM_BUGS=revote
show 0 "The forum miscounts a changed vote. A test that takes each step once, in order, misses it." \
  runabout run journeys.so --journey voting --shuffles 0
show 1 "Shuffling finds it, and shrinks the trail to the steps that matter." \
  runabout run journeys.so --journey voting --shuffles 50

trail=$(echo .runabout/failures/*.json)
[[ -f $trail ]] || fail "no trail was saved"
votes=$(tr -d ' \n' <"$trail" | grep -o 'null,"vote"' | wc -l)
((votes == 2)) || fail "the trail holds $votes votes, and two are enough"

show 1 "The saved trail replays it." runabout replay "@$trail"
FORUM_BUGS=none show 0 "Once the bug is fixed, the same trail passes." runabout replay "@$trail"
