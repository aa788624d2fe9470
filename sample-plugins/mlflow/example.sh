#!/usr/bin/env bash
# example.sh [FLAG...]: sets up MLflow on a private PostgreSQL and runs the journeys. Flags go to `runabout run`.
set -euo pipefail
# shellcheck source=../examples.bash
source "$(dirname "$0")/../examples.bash"

readonly version=3.10.1

with_servers "$@"
find_instance
if [[ ! -x $instance/env/bin/mlflow ]]; then
  command -v micromamba >/dev/null || die "put micromamba on PATH, to install MLflow $version from conda-forge"
  echo "Installing MLflow $version in $instance" >&2
  micromamba create --yes --quiet --prefix "$instance/env" --override-channels --channel conda-forge \
    python=3.12 "mlflow=$version" psycopg2 'sqlalchemy<2.1' >&2
fi

psql -Xq "$RUNABOUT_TEST_POSTGRES" -c 'DROP DATABASE IF EXISTS mlflow_test' -c 'CREATE DATABASE mlflow_test' 2>/dev/null
server=${RUNABOUT_TEST_POSTGRES%/*}
export MLFLOW_DATABASE=postgresql:${server#*:}/mlflow_test
"$sample/with-mlflow.sh" python -c '
import os
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
SqlAlchemyStore(os.environ["MLFLOW_DATABASE"], "mlflow-artifacts:/")'

run_sample "$@"
