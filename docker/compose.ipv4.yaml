# For a host whose Docker has no IPv6:
#   docker compose -f docker/compose.yaml -f docker/compose.ipv4.yaml up
services:
  lifeboard: &ipv4
    environment:
      LIFEBOARD_HOST: ${LIFEBOARD_HOST:-0.0.0.0}
  relay-1: *ipv4
  relay-2: *ipv4
  caddy:
    networks:
      default:
        ipv6_address: !reset null
  balancer:
    networks:
      default:
        ipv6_address: !reset null

networks:
  default:
    enable_ipv6: false
    ipam:
      config: !override
        - { subnet: 172.29.83.0/24, gateway: 172.29.83.1, ip_range: 172.29.83.128/25 }
