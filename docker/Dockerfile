# The Lifeboard image. Build it from the root of the checkout:
#   docker build -f docker/Dockerfile -t lifeboard .
ARG BASE=docker.io/library/debian:bookworm-slim

FROM ${BASE} AS build
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        gcc libc6-dev make cmake pkg-config dpkg-dev file \
        libwebsockets-dev libcjson-dev libsqlite3-dev zlib1g-dev libssl-dev libpng-dev libgif-dev \
        libnats-dev
COPY . /source
WORKDIR /build
RUN cmake /source && make -j "$(nproc)" package && mv lifeboard_*.deb /lifeboard.deb

FROM ${BASE}
# The package knows which libraries it needs, whatever this base calls them.
COPY --from=build /lifeboard.deb /tmp/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/lifeboard.deb \
    && apt-get clean \
    && rm -rf /tmp/lifeboard.deb /var/lib/apt/lists/* /var/cache/debconf/*-old \
    && useradd --uid 10001 --user-group --no-log-init --home-dir /data lifeboard \
    && install -d -o lifeboard -g lifeboard -m 0700 /data

ENV LIFEBOARD_HOST=0.0.0.0 LIFEBOARD_DATA=/data LIFEBOARD_DEMO=true
# SQLite's temporary files go to the volume too, so that the root can be read-only.
ENV SQLITE_TMPDIR=/data
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s CMD ["lifeboard", "ctl", "health"]
ENTRYPOINT ["lifeboard"]
CMD ["serve"]
