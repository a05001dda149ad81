# docs/deploy.md says how to use this.
name: tldrbot

services:
  tldrbot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: secrets.env
    volumes:
      - ../config:/etc/tldrbot:ro
      - state:/var/lib/tldrbot
    ports:
      - "127.0.0.1:8080:8080"
    # Docker cannot tell exit statuses apart, so a limit is what ends the loop on wrong settings
    # or a refused login. This policy does not start the bot after a reboot.
    restart: "on-failure:5"
    init: true
    # Room for the bot and two workers at their limit. Raise it with `fetch.workers` or
    # `fetch.worker_memory_mb`.
    mem_limit: 1200m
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
  state:
