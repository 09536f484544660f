name: lambeer

services:
  server:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: lambeer-server
    restart: unless-stopped
    # Time for the last save, and for a backup that is being written.
    stop_grace_period: 60s
    environment:
      LAMBEER_GAME__NAME: Lambeer
      LAMBEER_GAME__MAX_PLAYERS: "60"
      # A published port cannot reach the container's own loopback.
      LAMBEER_RCON__BIND: 0.0.0.0:27015
      LAMBEER_HTTP__BIND: 0.0.0.0:7780
    ports:
      - "7777:7777/udp"
      - "27015:27015/udp"
      # RCON and HTTP are not encrypted, so only the host may reach them.
      - "127.0.0.1:27015:27015/tcp"
      - "127.0.0.1:7780:7780/tcp"
    volumes:
      - world:/lambeer-data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  world:
