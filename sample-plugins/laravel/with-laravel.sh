#!/usr/bin/env bash
# with-laravel.sh DATABASE SESSIONS CACHE ARGUMENT...: runs PHP in the sample's app, on that data.
set -euo pipefail
# shellcheck source=../examples.bash
source "$(dirname "$0")/../examples.bash"

find_instance
SESSION_PATH=$(realpath "$2") CACHE_PATH=$(realpath "$3")
export SESSION_PATH CACHE_PATH
hand_over "$SESSION_PATH" "$CACHE_PATH"
if [[ $1 == mysql://* ]]; then
  # A race needs a worker for each request.
  export DB_CONNECTION=mysql DATABASE_URL=$1 PHP_CLI_SERVER_WORKERS=3
else
  unset DATABASE_URL
  DB_DATABASE=$(realpath "$1")
  export DB_CONNECTION=sqlite DB_DATABASE
  hand_over "$DB_DATABASE"
fi
cd "$instance/app"
exec "${unprivileged[@]}" php "${@:4}"
