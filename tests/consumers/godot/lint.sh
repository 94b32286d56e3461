#!/usr/bin/env bash
# Checks the layout of the GDScript, and that all of it declares its types. It needs no Godot, and so cannot check that
# the types agree: test_addon.py does, by compiling each script with warnings as errors.
set -euo pipefail
cd "$(dirname "$0")/../../.."

status=0
# forbid FAULT PATTERN
forbid() {
    if git --no-pager grep --line-number --perl-regexp -e "$2" -- '*.gd'; then
        echo "error: the lines above $1" >&2
        status=1
    fi
}
code='^[^#"]*'
forbid "declare a name without a type" "$code\b(var|const|for) \w++(?!: \w| :=)"
forbid "declare a parameter without a type" "$code\bfunc\b ?\w*\(([^()]*, )?[a-z_]\w*+(?!: \w)"
forbid "declare a function without a return type" "$code\bfunc\b(?!.*\) -> \w)"
forbid "are not named in snake_case" "$code\b(var|func|signal) \w*[A-Z]"
forbid "are indented with spaces, or end with one" '^\t* |\s$'
forbid "are over 120 characters long" '^.{121}'
exit $status
