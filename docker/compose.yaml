# docker compose -f docker/compose.yaml up
#
# Settings go in docker/.env, as lines such as LIFEBOARD_GUESTS=viewer. For HTTPS, put
# LIFEBOARD_DOMAIN=life.example.org there and add `--profile https`. See docs/hosting.md.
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

services:
  lifeboard:
    <<: *service
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Each board that is awake stores where it has got to.
    stop_grace_period: 60s
    env_file:
      - { path: .env, required: false }
    environment:
      LIFEBOARD_HOST: ${LIFEBOARD_HOST:-0.0.0.0,::}
      LIFEBOARD_PORT: ${LIFEBOARD_PORT:-8080}
      LIFEBOARD_PUBLIC_URL: ${LIFEBOARD_PUBLIC_URL:-${LIFEBOARD_DOMAIN:+https://${LIFEBOARD_DOMAIN}/}}
      # Caddy alone, since others can come through the published port from the network's gateway.
      LIFEBOARD_TRUSTED_PROXY: ${LIFEBOARD_TRUSTED_PROXY:-172.29.83.2,fd6c:6966:6562::cadd}
    ports:
      # With a domain, the plain port is for this machine only.
      - ${LIFEBOARD_DOMAIN:+127.0.0.1:}${LIFEBOARD_PORT:-8080}:${LIFEBOARD_PORT:-8080}
    volumes:
      - board:/data

  caddy:
    <<: *service
    profiles: [https]
    image: docker.io/library/caddy:2
    command:
      - caddy
      - reverse-proxy
      - --from=${LIFEBOARD_DOMAIN:-localhost}
      - --to=lifeboard:${LIFEBOARD_PORT:-8080}
    cap_add: [NET_BIND_SERVICE]
    depends_on: [lifeboard]
    ports: ["80:80", "443:443"]
    volumes:
      - caddy-data:/data
      - caddy-config:/config
    networks:
      default:
        ipv4_address: 172.29.83.2
        ipv6_address: fd6c:6966:6562::cadd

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
