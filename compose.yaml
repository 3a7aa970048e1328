# Two replicas of one server, sharing limits and cache through Redis. Put the keys and MARKETGLASS_TOKENS in .env, then:
#   SERVER=bitget docker compose up --build
services:
  server:
    build:
      context: .
      args:
        SERVER: ${SERVER:-bitget}
    env_file: .env
    environment:
      MARKETGLASS_REDIS_URL: redis://redis:6379
    ports:
      - 127.0.0.1:3000-3001:3000
    deploy:
      replicas: 2
    init: true
    cap_drop: [ALL]
    stop_grace_period: 30s
    restart: unless-stopped
    depends_on:
      redis:
        condition: service_healthy

  redis:
    image: redis:7-bookworm
    # Nothing in it needs to outlive a restart.
    command: [redis-server, --save, "", --maxmemory, 512mb, --maxmemory-policy, volatile-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped
