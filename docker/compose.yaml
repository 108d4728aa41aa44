# docker compose -f docker/compose.yaml up
#
# Settings go in docker/.env, as lines such as LIFEBOARD_GUESTS=viewer. For HTTPS, put
# LIFEBOARD_DOMAIN=life.example.org there and add `--profile https`. See docs/hosting.md.
# For a crowd, put a LIFEBOARD_NATS_PASSWORD there and add `--profile relays`. See docs/relays.md.
name: lifeboard

x-service: &service
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-lifeboard: &lifeboard
  <<: *service
  build:
    context: ..
    dockerfile: docker/Dockerfile
  env_file:
    - { path: .env, required: false }

x-environment: &environment
  LIFEBOARD_HOST: ${LIFEBOARD_HOST:-0.0.0.0,::}
  LIFEBOARD_PUBLIC_URL: ${LIFEBOARD_PUBLIC_URL:-${LIFEBOARD_DOMAIN:+https://${LIFEBOARD_DOMAIN}/}}
  LIFEBOARD_NATS: ${LIFEBOARD_NATS:-${LIFEBOARD_NATS_PASSWORD:+nats://lifeboard:${LIFEBOARD_NATS_PASSWORD}@nats}}

x-relay: &relay
  <<: *lifeboard
  profiles: [relays]
  command: [relay]
  depends_on: [nats]
  environment:
    <<: *environment
    LIFEBOARD_PORT: 8080
    LIFEBOARD_TRUSTED_PROXY: 172.29.83.3,fd6c:6966:6562::ba1a

x-caddy: &caddy
  <<: *service
  image: docker.io/library/caddy:2
  cap_add: [NET_BIND_SERVICE]
  ports: ["80:80", "443:443"]

services:
  lifeboard:
    <<: *lifeboard
    # Each board that is awake stores where it has got to.
    stop_grace_period: 60s
    environment:
      <<: *environment
      LIFEBOARD_PORT: ${LIFEBOARD_PORT:-8080}
      # Caddy alone, since others can come through the published port from the network's gateway.
      LIFEBOARD_TRUSTED_PROXY: ${LIFEBOARD_TRUSTED_PROXY:-172.29.83.2,fd6c:6966:6562::cadd}
    ports:
      # With a domain, the plain port is for this machine only.
      - ${LIFEBOARD_DOMAIN:+127.0.0.1:}${LIFEBOARD_PORT:-8080}:${LIFEBOARD_PORT:-8080}
    volumes:
      - board:/data

  caddy:
    <<: *caddy
    profiles: [https]
    command:
      - caddy
      - reverse-proxy
      - --from=${LIFEBOARD_DOMAIN:-localhost}
      - --to=lifeboard:${LIFEBOARD_PORT:-8080}
    depends_on: [lifeboard]
    volumes:
      - caddy-data:/data
      - caddy-config:/config
    networks:
      default:
        ipv4_address: 172.29.83.2
        ipv6_address: fd6c:6966:6562::cadd

  nats:
    <<: *service
    profiles: [relays]
    image: docker.io/library/nats:2
    user: "65534:65534"
    command: [--config, /etc/nats.conf]
    environment:
      # NATS reads the value as configuration, hence the quotes. It would take an empty password,
      # so without one this stays unset.
      - QUOTED_NATS_PASSWORD${LIFEBOARD_NATS_PASSWORD:+="${LIFEBOARD_NATS_PASSWORD}"}
    volumes:
      - ./nats.conf:/etc/nats.conf:ro

  relay-1: *relay
  relay-2: *relay

  # It takes the ports of `caddy`, so use one profile or the other.
  balancer:
    <<: *caddy
    profiles: [relays]
    depends_on: [relay-1, relay-2]
    environment:
      SITE_ADDRESS: ${LIFEBOARD_DOMAIN:-:80}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy-data:/data
      - caddy-config:/config
    networks:
      default:
        ipv4_address: 172.29.83.3
        ipv6_address: fd6c:6966:6562::ba1a

networks:
  default:
    # Without it, all IPv6 visitors would seem to come from the gateway. See compose.ipv4.yaml.
    enable_ipv6: true
    ipam:
      config:
        - { subnet: 172.29.83.0/24, gateway: 172.29.83.1, ip_range: 172.29.83.128/25 }
        - { subnet: "fd6c:6966:6562::/64" }

volumes:
  board:
  caddy-data:
  caddy-config:
