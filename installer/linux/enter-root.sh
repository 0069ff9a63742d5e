#!/usr/bin/env bash
# Usage: enter-root.sh ROOT DIST DISPLAY USER COMMAND...
# Runs a command in the trial's root. It must be started in a mount namespace of its own, with which the
# mounts end. /media is DIST, and /mnt is read-only.
set -euo pipefail
root=$1 dist=$2 display=$3 user=$4
shift 4

mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev"
mount -t tmpfs tmpfs "$root/tmp"
mkdir -m 1777 "$root/tmp/.X11-unix" "$root/dev/shm"
for shared in /dev/{null,zero,random,urandom} "/tmp/.X11-unix/X${display#:}"; do
    touch "$root$shared"
    mount --bind "$shared" "$root$shared"
done
mount --bind -o ro "$dist" "$root/media"
mount --bind -o ro "$root/mnt" "$root/mnt"

exec chroot --userspec="$user" "$root" /usr/bin/env -i -C /home/lab PATH=/usr/sbin:/usr/bin:/sbin:/bin \
    HOME=/home/lab LANG=C.UTF-8 DISPLAY="$display" XAUTHORITY=/home/lab/.Xauthority "$@"
