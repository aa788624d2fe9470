#!/usr/bin/env bash
# example.sh [FLAG...]: sets up the Laravel app and runs the journeys against it. Flags go to `runabout run`.
# $BUGS lists the planted bugs to turn on, and DB_CONNECTION=mysql uses a private MariaDB.
set -euo pipefail
# shellcheck source=../examples.bash
source "$(dirname "$0")/../examples.bash"

readonly packages=(php-cli php-laravel-framework php-mbstring php-mysql php-sqlite3 php-xml)
dpkg -s "${packages[@]}" &>/dev/null || install_packages "${packages[@]}"
[[ ${DB_CONNECTION:-} != mysql ]] || with_servers "$@"

find_instance
rm -rf "$instance"/{app,cache,sessions,laravel.db}
cp -r "$sample/app" "$instance"
mkdir -p "$instance"/{cache,sessions,app/{bootstrap/cache,storage/{views,logs}}}
printf 'APP_ENV=local\nAPP_KEY=base64:%s\n' "$(head -c 32 /dev/urandom | base64)" >"$instance/app/.env"
hand_over "$instance/app"

if [[ ${DB_CONNECTION:-} == mysql ]]; then
  [[ $RUNABOUT_TEST_MYSQL =~ //(.*):(.*)@(.*):(.*)/ ]]
  MYSQL_PWD=${BASH_REMATCH[2]} mariadb --no-defaults -u "${BASH_REMATCH[1]}" -h "${BASH_REMATCH[3]}" \
    -P "${BASH_REMATCH[4]}" -e 'DROP DATABASE IF EXISTS laravel_test; CREATE DATABASE laravel_test'
  database=${RUNABOUT_TEST_MYSQL%/*}/laravel_test
  set -- "$@" --db "$database"
else
  database=$instance/laravel.db
  touch "$database"
fi
"$sample/with-laravel.sh" "$database" "$instance"/{sessions,cache} artisan migrate --force --quiet

run_sample "$@"
