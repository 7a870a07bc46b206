#!/bin/sh
# Prints the Application's HELM_ARGS, one on each line and as --NAME=VALUE, so that Helm cannot read
# them differently. Only flags that run nothing and that stay inside the repository get through.
set -euf

scripts=$(dirname "$0")

refuse() {
  printf 'HELM_ARGS: %s\n' "$1" >&2
  exit 1
}

check_file() {
  case $1 in
    '' | - | *[\"\\]* | \{*) refuse "$flag needs plain paths, without quotes, backslashes or braces." ;;
    http://* | https://*) ;;
    *://*) refuse "$flag takes a path in the repository, or an HTTP or HTTPS URL." ;;
    *) "$scripts/inside.sh" "HELM_ARGS: the file" "$1" ;;
  esac
}

# Helm splits the value of these two flags at commas, and so does this.
print_files() (
  IFS=,
  for item in $1; do
    case $flag:$item in
      --values:*) check_file "$item" ;;
      *\\=*) refuse "$flag cannot take a key with an escaped equals sign." ;;
      *=*) check_file "${item#*=}" ;;
      *) refuse "$flag needs NAME=PATH." ;;
    esac
    printf '%s=%s\n' "$flag" "$item"
  done
)

# shellcheck disable=SC2086 # HELM_ARGS is split on white space; `set -f` keeps its globs as they are.
set -- ${ARGOCD_ENV_HELM_ARGS:-}
while [ $# -gt 0 ]; do
  word=$1
  shift
  # `attached` is what follows the flag in the same word, with an equals sign before it.
  case $word in
    --*) flag=${word%%=*} attached=${word#"$flag"} ;;
    -?=* | -?) flag=${word%%=*} attached=${word#-?} ;;
    -??*) flag=${word%"${word#-?}"} attached="=${word#-?}" ;;
    *) refuse "a word belongs to no flag. The text is split on white space, with no quoting: put such a value in HELM_VALUES." ;;
  esac
  case $flag in
    -a) flag=--api-versions ;;
    -f) flag=--values ;;
    -l) flag=--labels ;;
    -n) flag=--namespace ;;
    -s) flag=--show-only ;;
  esac

  case $flag in
    --values | --set-file | --set | --set-json | --set-literal | --set-string | --api-versions | \
      --description | --kube-version | --labels | --namespace | --show-only | --timeout | --version)
      if [ -n "$attached" ]; then
        value=${attached#=}
      elif [ $# -gt 0 ]; then
        value=$1
        shift
      else
        refuse "$flag needs a value."
      fi
      case $flag in
        --values | --set-file) print_files "$value" ;;
        *) printf '%s=%s\n' "$flag" "$value" ;;
      esac
      ;;
    --atomic | --create-namespace | --debug | --devel | --disable-openapi-validation | --enable-dns | \
      --force | --hide-notes | --include-crds | --insecure-skip-tls-verify | --is-upgrade | --no-hooks | \
      --plain-http | --release-name | --render-subchart-notes | --replace | --skip-crds | \
      --skip-schema-validation | --skip-tests | --take-ownership | --wait | --wait-for-jobs)
      printf '%s%s\n' "$flag" "$attached"
      ;;
    # The plugin builds the dependencies itself.
    --dependency-update) ;;
    --dry-run)
      case $attached in '' | =client | =true) ;; *) refuse "$word is not allowed. Remove it." ;; esac
      ;;
    *) refuse "$flag is not allowed. Remove it: the plugin takes only flags that set values or choose what is rendered." ;;
  esac
done
