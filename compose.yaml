# Two replicas of one server and two workers, on one Redis. Put the keys and MARKETGLASS_TOKENS in .env, then:
#   SERVER=bitget WORKERS=2 docker compose up --build
# BTSE and QuantConnect run no sweeps, so give them WORKERS=0.
x-marketglass: &marketglass
  build:
    context: .
    args:
      SERVER: ${SERVER:-bitget}
  environment:
    MARKETGLASS_REDIS_URL: redis://redis:6379
  init: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy

services:
  server:
    <<: *marketglass
    env_file: .env
    ports:
      - 127.0.0.1:3000-3001:3000
    deploy:
      replicas: 2

  # A worker is given no key, and opens no port.
  worker:
    <<: *marketglass
    command: [worker]
    healthcheck:
      disable: true
    deploy:
      replicas: ${WORKERS:-2}

  redis:
    image: redis:7-bookworm
    # Jobs and limits must outlive a restart and never be evicted. The servers keep their own entries within bounds.
    command: [redis-server, --appendonly, "yes", --maxmemory, 1gb, --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  redis:
