# Runs one stage script with the checkout's .venv, whether or not that is activated.
# A queued experiment works in a copy of the project, and must import that copy's src/.
stage=$1
shift
PATH="${DVC_ROOT:-.}/.venv/bin:$PATH" PYTHONPATH=src exec python3 "stages/$stage.py" "$@"
