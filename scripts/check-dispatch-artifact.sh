#!/bin/sh
exec node "$(dirname "$(readlink -f "$0")")/../bin/check-dispatch-artifact" "$@"
