# The app's text stands in single quotes, whatever it holds, and not every script uses every function.
# shellcheck shell=bash disable=SC1003,SC1112,SC2016,SC2317
set -u
user_locale=${LC_ALL:-}
export LC_ALL=C
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT

stop() {
  printf '%s\n' "$1" >&2
  exit 2
}

need() {
  local name missing=''
  for name; do
    [[ ${!name:-} ]] || missing+=" $name"
  done
  [[ ! $missing ]] || stop "The report masks secrets. Set these in the environment:$missing"
}

need_settings() {
  local name missing=''
  for name; do
    [[ ${!name+set} ]] || missing+=" $name"
  done
  [[ ! $missing ]] || stop "The commands need the app's settings, such as APP_DB for {db}. Set these in the environment:$missing"
}

say() {
  printf '\n%s\n' "$1"
}

# send NUMBER CURL_ARGUMENT...
send() {
  local to=$work/$1
  shift
  : >"$to.body"
  : >"$to.headers"
  curl --disable --silent --show-error --globoff --noproxy '*' --compressed --max-time 60 \
    --dump-header "$to.headers" --output "$to.body" --write-out '%{http_code}' "$@" >"$to.status"
  echo $? >"$to.exit"
}

# run NUMBER LINE [VARIABLE=VALUE...]
run() {
  local to=$work/$1
  : >"$to.headers"
  echo 0 >"$to.exit"
  env LC_ALL="$user_locale" "${@:3}" sh -c "$2" </dev/null >"$to.body"
  echo "exit $?" >"$to.status"
}

# show NUMBER REQUEST STATUS_THEN
show() {
  local status
  case $(<"$work/$1.exit") in
  6 | 7) stop "Nothing answers at $BASE_URL. Start the app, or set BASE_URL." ;;
  esac
  status=$(<"$work/$1.status")
  [[ $status == "$3" ]] || status+=" (it was $3 when the failure was found)"
  printf '%s -> %s\n' "${2//[[:cntrl:]]/}" "$status"
  head -c "${BODY_BYTES:-2000}" "$work/$1.body" | tr -d '\000-\010\013-\037\177' | awk '{ print "  | " $0 }'
}

# extract NUMBER HEADER BEFORE WHICH AFTER DECODER...: prints what follows the WHICHth BEFORE in that header of a
# response, or else in its body. Without BEFORE, it takes the WHICHth line.
extract() {
  local part=$work/$1.body offset text decoder
  if [[ $2 ]]; then
    part=$work/header
    awk -F: -v name="$2" 'tolower($1) == name { sub(/^[^:]*:[ \t]*/, ""); print }' "$work/$1.headers" >"$part"
  fi
  offset=$(if [[ $3 ]]; then grep -aboF -e "$3" "$part"; else grep -ab '' "$part"; fi | sed -n "$4s/:.*//p")
  [[ $offset ]] || return
  text=$(tail -c "+$((offset + ${#3} + 1))" "$part" | head -n 1 | head -c 16384 | tr -d '\r\000')
  [[ ! $5 ]] || text=${text%%"$5"*}
  for decoder in "${@:6}"; do text=$("$decoder" "$text"); done
  [[ $text ]] && printf %s "$text"
}

# capture VARIABLE EXTRACT_ARGUMENT...: for a secret, which the script cannot do without.
capture() {
  local text
  text=$(extract "${@:2}") || stop "Response $2 no longer holds $1 after: $4"
  printf -v "$1" %s "$text"
}

# reread VARIABLE RECORDED EXTRACT_ARGUMENT...: for an id or a nonce.
reread() {
  local text
  if ! text=$(extract "${@:3}"); then
    echo "This response no longer holds $1, so later requests send the recorded value."
    text=$2
  fi
  printf -v "$1" %s "$text"
}

from_url() {
  local text=${1//\\/\\\\}
  printf %b "${text//%/\\x}"
}

from_json() {
  printf %b "${1//\\\//\/}"
}

from_html() {
  sed -E 's/&(#0*43|#[xX]2[bB]|plus);/+/g; s/&(#0*47|#[xX]2[fF]|sol);/\//g; s/&(#0*61|#[xX]3[dD]|equals);/=/g; s/&amp;/\&/g' <<<"$1"
}

to_url() {
  local i c
  for ((i = 0; i < ${#1}; i++)); do
    c=${1:i:1}
    if [[ $c == [A-Za-z0-9._~-] ]]; then printf %s "$c"; else printf %%%02X $(($(printf %d "'$c") & 255)); fi
  done
}

to_json() {
  local i c
  for ((i = 0; i < ${#1}; i++)); do
    c=${1:i:1}
    if [[ $c == [\\\"[:cntrl:]] ]]; then printf '\\u%04x' "'$c"; else printf %s "$c"; fi
  done
}
