#!/usr/bin/env bash
# with-mlflow.sh COMMAND...: runs a command of the sample's MLflow, which then sends no telemetry.
set -euo pipefail
# shellcheck source=../examples.bash
source "$(dirname "$0")/../examples.bash"

find_instance
export HOME=$instance PATH=$instance/env/bin:$PATH
export MLFLOW_DISABLE_TELEMETRY=true DO_NOT_TRACK=true MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false
cd "$instance"
exec "${unprivileged[@]}" "$@"
