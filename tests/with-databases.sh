#!/usr/bin/env bash
# Runs a command beside private PostgreSQL, MariaDB and Redis servers, and stops them however it ends.
# RUNABOUT_TEST_POSTGRES and RUNABOUT_TEST_MYSQL hold the URL of an administrator of each.
# RUNABOUT_TEST_REDIS holds a URL without a database number.
# With --mysql or --postgres, that version comes from conda-forge and takes the place of Debian's server.
set -euo pipefail

mysql_version='' postgres_version=''
while (($# > 1)); do
  case $1 in
  --mysql) mysql_version=$2 ;;
  --postgres) postgres_version=$2 ;;
  *) break ;;
  esac
  shift 2
done
if (($# == 0)) || [[ $1 == -* ]]; then
  echo "usage: $0 [--mysql VERSION] [--postgres VERSION] COMMAND [ARGUMENT...]" >&2
  exit 2
fi

password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' ')
folder=$(mktemp -d "${TMPDIR:-/tmp}/runabout-servers-XXXXXX")
servers=()

stop_servers() {
  trap '' HUP INT TERM
  # The data is thrown away, so none needs an orderly shutdown. PostgreSQL must still end its children, but it
  # can miss a signal that comes as it starts, so that is repeated.
  ((${#servers[@]} < 2)) || kill -KILL "${servers[@]:1}" 2>/dev/null || true
  if ((${#servers[@]})); then
    local deadline=$((SECONDS + 10))
    while ((SECONDS < deadline)) && kill -QUIT "${servers[0]}"; do sleep 0.02; done
    ((SECONDS < deadline)) || kill -KILL "${servers[0]}" || true
    wait "${servers[@]}" || true
  fi 2>/dev/null
  rm -rf "$folder"
}
trap stop_servers EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# Beside the data, where the servers' user can read it. micromamba links the files from its cache.
from_conda_forge() {
  micromamba create --quiet --yes --prefix "$folder/$1" --override-channels --channel conda-forge "$1=$2" >&2
}

postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
if [[ $postgres_version ]]; then
  from_conda_forge postgresql "$postgres_version"
  postgres_bin=$folder/postgresql/bin
  mkdir "$folder/clients"
  ln -s "$postgres_bin"/pg_{dump,restore} "$folder/clients"
  PATH=$folder/clients:$PATH
fi

# The settings are the defaults, but for syncing to disk.
mysql_options=(
  --no-defaults "--datadir=$folder/mysql" "--tmpdir=$folder" --skip-name-resolve --character-set-server=utf8mb4
  --innodb-flush-log-at-trx-commit=0 --innodb-flush-method=nosync --innodb-doublewrite=0 --sync-binlog=0
)
mysql_server=(mariadbd "${mysql_options[@]}" --debug-no-sync)
mysql_installer=(mariadb-install-db "${mysql_options[@]}" --debug-no-sync --skip-test-db)
if [[ $mysql_version ]]; then
  from_conda_forge mysql-server "$mysql_version"
  mysql_server=("$folder/mysql-server/bin/mysqld" "${mysql_options[@]}" --mysqlx=OFF)
  mysql_installer=("${mysql_server[@]}" --initialize-insecure)
fi

# No server runs as root. Sessions of their own keep Ctrl-C from stopping them under the command.
as_server=(setsid setpriv)
if ((EUID == 0)); then
  chown nobody "$folder"
  as_server+=(--reuid nobody --regid nogroup --clear-groups)
fi
as_server+=(--pdeathsig QUIT env -C "$folder" "PATH=$PATH:/usr/sbin")

fail() {
  echo "$0: $1 did not start:" >&2
  cat "$folder/$1.log" >&2
  exit 3
}

# prepare NAME COMMAND...
prepare() {
  "${as_server[@]}" timeout --signal KILL 120 "${@:2}" >"$folder/$1.log" 2>&1 </dev/null || fail "$1"
}

# Below the range from which the system hands out ports, so that no client takes it meanwhile.
free_port() {
  local port
  while port=$((10000 + SRANDOM % 20000)); do
    (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null || break
  done
  echo "$port"
}

# await NAME PROCESS PROBE...
await() {
  local name=$1 process=$2 deadline=$((SECONDS + 60))
  shift 2
  until timeout 5 "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)) || ! kill -0 "$process" 2>/dev/null; then fail "$name"; fi
    sleep 0.05
  done
}

postgres_port=$(free_port)
echo "$password" >"$folder/password"
cat >"$folder/init.sql" <<SQL
CREATE USER admin@'%' IDENTIFIED BY '$password';
GRANT ALL ON *.* TO admin@'%' WITH GRANT OPTION;
SQL
cat >"$folder/redis.conf" <<CONF
bind 127.0.0.1
requirepass $password
save ""
CONF
chown --reference "$folder" "$folder/password" "$folder/init.sql" "$folder/redis.conf"

prepare postgres "$postgres_bin/initdb" --pgdata postgres --username admin --pwfile password --auth md5 \
  --encoding UTF8 --locale C.UTF-8 --no-sync
"${as_server[@]}" "$postgres_bin/postgres" -D postgres -h 127.0.0.1 -p "$postgres_port" -k '' -c fsync=off \
  -c full_page_writes=off -c password_encryption=md5 -c max_connections=200 >>"$folder/postgres.log" 2>&1 &
servers+=($!)

prepare mysql "${mysql_installer[@]}"
await postgres "${servers[0]}" "$postgres_bin/pg_isready" -h 127.0.0.1 -p "$postgres_port" -U admin -d postgres

mysql_port=$(free_port)
"${as_server[@]}" "${mysql_server[@]}" --bind-address=127.0.0.1 "--port=$mysql_port" \
  "--socket=$folder/mysql.sock" "--init-file=$folder/init.sql" >>"$folder/mysql.log" 2>&1 &
servers+=($!)
await mysql "${servers[1]}" env "MYSQL_PWD=$password" mariadb --no-defaults -h 127.0.0.1 -P "$mysql_port" \
  -u admin -e 'SELECT 1'

redis_port=$(free_port)
"${as_server[@]}" redis-server redis.conf --port "$redis_port" >"$folder/redis.log" 2>&1 &
servers+=($!)
await redis "${servers[2]}" env "REDISCLI_AUTH=$password" redis-cli -e -h 127.0.0.1 -p "$redis_port" ping

export RUNABOUT_TEST_REDIS=redis://:$password@127.0.0.1:$redis_port
export RUNABOUT_TEST_POSTGRES=postgres://admin:$password@127.0.0.1:$postgres_port/postgres
export RUNABOUT_TEST_MYSQL=mysql://admin:$password@127.0.0.1:$mysql_port/mysql
"$@"
