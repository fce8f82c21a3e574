#!/bin/sh
# Numba reads a cache only where it can write, and on a read-only root that is an empty mount.
# So start by copying in the kernel that was compiled with the image.
if mkdir -p "$SAPPER_KERNEL_CACHE" && [ -w "$SAPPER_KERNEL_CACHE" ]; then
    cp -R "$(dirname "$0")/kernel/." "$SAPPER_KERNEL_CACHE"
fi
exec sapper "$@"
