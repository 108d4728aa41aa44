# The image proof's container engine where there is no Docker, nor a registry to pull a base from.
# Chroot isolation shares this machine's network, so the server is kept to loopback.
# shellcheck shell=bash

# shellcheck source=tests/hosting/debian-root.sh
source "$ROOT/tests/hosting/debian-root.sh"

export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
BUILDAH=(buildah --storage-driver vfs --root "$WORK/storage" --runroot "$WORK/run")

image_build() {
    local base archive=$ROOT/build/image-base.tar
    need buildah jq
    # The base is kept for a day.
    if [[ ! -f $archive || $(find "$archive" -mtime +0) ]]; then
        debian_root "$WORK/base.tar"
        install -D -m 644 "$WORK/base.tar" "$archive"
    fi
    base=$("${BUILDAH[@]}" from scratch)
    quietly "${BUILDAH[@]}" add "$base" "$archive" /
    quietly "${BUILDAH[@]}" config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$base"
    quietly "${BUILDAH[@]}" commit --rm "$base" localhost/base
    quietly "${BUILDAH[@]}" bud --pull-never --build-arg BASE=localhost/base \
        --ignorefile "$ROOT/docker/Dockerfile.dockerignore" \
        -f "$ROOT/docker/Dockerfile" -t localhost/lifeboard "$ROOT"
}

image_query() {
    "${BUILDAH[@]}" inspect --type image localhost/lifeboard | jq -r "$1"
}

image_added_bytes() {
    image_query '[.Manifest | fromjson | .layers[1:][].size] | add'
}

image_health_command() {
    image_query '.Docker.config.Healthcheck.Test[1:][]'
}

# A new container on the same volume. As in Docker, the volume starts as a copy of the image's /data.
container_start() {
    local command rootfs
    container=$("${BUILDAH[@]}" from --pull-never localhost/lifeboard)
    rootfs=$("${BUILDAH[@]}" mount "$container")
    [[ -d $WORK/volume ]] || cp -a "$rootfs/data" "$WORK/volume"
    # Or buildah would mount a volume of the container's own over ours.
    "${BUILDAH[@]}" config --volume /data- "$container"
    # buildah has no read-only root. Closing the shared folders comes to the same for this user.
    chmod o-w "$rootfs"/{tmp,var/tmp,run/lock}
    mapfile -t command < <(image_query '.Docker.config | .Entrypoint + .Cmd | .[]')
    port=0
    : >"$WORK/log"
    container_exec "${command[@]}" >"$WORK/log" 2>&1 &
    runner=$!
    eventually grep -q '^listening on' "$WORK/log"
    port=$(sed -nE 's|^listening on .*:([0-9]+)/$|\1|p' "$WORK/log")
}

container_exec() {
    "${BUILDAH[@]}" run -v "$WORK/volume:/data" -e LIFEBOARD_HOST=127.0.0.1 \
        -e "LIFEBOARD_PORT=$port" "$container" -- "$@"
}

# on_loopback PORT COMMAND...: runs it in the image, on this machine's network.
on_loopback() {
    port=$1 container_exec "${@:2}"
}

container_log() {
    cat "$WORK/log"
}

# Fails unless the server ends with status 0.
container_stop() {
    local status=0
    kill -TERM "$(last_descendant "$runner")"
    wait "$runner" || status=$?
    runner=''
    return $status
}

engine_clean_up() {
    [[ ! ${runner-} ]] || kill -KILL "$(last_descendant "$runner")" || true
    wait
}
