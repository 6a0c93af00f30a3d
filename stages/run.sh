# Runs one stage script, whether or not its environment is activated: with the Python that
# `cilrepro init` noted, or else with the project's .venv.
# A queued experiment works in a copy of the project, and must import that copy's src/.
stage=$1
shift
home=${DVC_ROOT:-.}
python=$(cat "$home/.cilrepro-python" 2> /dev/null)
[ -x "$python" ] || python=python3
PATH="$home/.venv/bin:$PATH" PYTHONPATH=src exec "$python" "stages/$stage.py" "$@"
