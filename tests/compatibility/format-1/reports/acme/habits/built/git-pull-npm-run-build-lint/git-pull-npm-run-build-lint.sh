#!/usr/bin/env bash
# Written by procmine from commands that were run again and again. Read it before you use it.
# With --dry-run first, it prints the commands and runs none. It stops at the first one that fails.
set -e

dry_run=false
if [ "${1-}" = --dry-run ]; then
    dry_run=true
    shift
fi
if [ "$#" -ne 0 ]; then
    echo "Usage: git-pull-npm-run-build-lint.sh [--dry-run]" >&2
    exit 2
fi

# An argument stays one word, whatever characters it holds.
quote() {
    local escaped="'\\''"
    case $1 in
        '' | *[!A-Za-z0-9_./:@%+=,-]*) printf "'%s'" "${1//\'/"$escaped"}" ;;
        *) printf '%s' "$1" ;;
    esac
}

step() {
    if "$dry_run"; then
        printf '%s\n' "$1"
    else
        printf '+ %s\n' "$2" >&2
        eval "$1" || exit
    fi
}

step 'git pull --rebase' 'step 1 of 3'
step 'npm run build' 'step 2 of 3'
step 'npm run lint' 'step 3 of 3'
