#!/bin/sh
# Runs a command with no network but loopback, and ends every process that it leaves. Linux only.
# A user who is not root gets a user namespace, in which they may set up the other two.
set -eu
[ "$(id -u)" = 0 ] && as_root= || as_root=--map-root-user
exec unshare $as_root --net --pid --fork --kill-child --mount-proc \
  sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?' loopback-only "$@"
