# The image proof's container engine where Docker is running.
# shellcheck shell=bash

NAME=lifeboard-proof-$$ # of the image, the container and the volume
BASE=$(sed -n 's/^ARG BASE=//p' "$ROOT/docker/Dockerfile")

image_build() {
    quietly docker pull "$BASE"
    quietly docker build -f "$ROOT/docker/Dockerfile" -t "$NAME" "$ROOT"
}

image_added_bytes() {
    local size=(docker image inspect --format '{{.Size}}')
    echo $(($("${size[@]}" "$NAME") - $("${size[@]}" "$BASE")))
}

image_health_command() {
    docker image inspect --format '{{join .Config.Healthcheck.Test "\n"}}' "$NAME" | tail -n +2
}

# A new container on the same volume.
container_start() {
    docker rm --force "$NAME" >/dev/null 2>&1 || true
    quietly docker run --detach --name "$NAME" --read-only --cap-drop ALL -v "$NAME:/data" "$NAME"
    eventually container_exec lifeboard ctl health
}

container_exec() {
    docker exec --interactive "$NAME" "$@"
}

# on_loopback PORT COMMAND...: runs it in the image, on this machine's network.
on_loopback() {
    docker run --rm --network host --read-only --cap-drop ALL -v "$NAME:/data" \
        -e LIFEBOARD_HOST=127.0.0.1 -e "LIFEBOARD_PORT=$1" --entrypoint "$2" "$NAME" "${@:3}"
}

container_log() {
    docker logs "$NAME" 2>&1
}

# Fails unless the server ends with status 0.
container_stop() {
    quietly docker stop "$NAME" && [[ $(docker wait "$NAME") == 0 ]]
}

engine_clean_up() {
    docker rm --force "$NAME" || true
    docker volume rm "$NAME" || true
    docker image rm "$NAME" || true
} >/dev/null 2>&1
