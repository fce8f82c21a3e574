services:
  api:
    build: . # the image brings its own health check, on /readyz
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      SAPPER_REDIS_URL: redis://redis:6379/0
    depends_on:
      redis:
        condition: service_healthy
    cap_drop: [ALL]
    restart: unless-stopped

  redis:
    image: redis:7.4-alpine
    # It holds only a cache: nothing is saved, and the least used entries go when it is full.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      timeout: 2s
    restart: unless-stopped
