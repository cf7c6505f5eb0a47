# Onefold on Neo4j and Redis. Make the secrets once, then start it:
#
#   for name in NEO4J_PASSWORD REDIS_PASSWORD ONEFOLD_ADMIN_KEY; do echo "$name=$(openssl rand -hex 24)"; done > .env
#   docker compose up --detach --build
#
# The API is published on 127.0.0.1:7400. ONEFOLD_PUBLISH moves it, for example to 0.0.0.0:7400.
# Other settings, such as ONEFOLD_SECRET_CRM or ONEFOLD_ALLOW_PRIVATE, go in onefold.env.
name: onefold

x-backend: &backend
  NEO4J_URI: bolt://neo4j:7687
  NEO4J_USERNAME: neo4j
  NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env, as the top of docker-compose.yml shows}
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, to letters and digits}@redis:6379

x-onefold: &onefold
  build: .
  init: true
  env_file:
    - { path: onefold.env, required: false }
  restart: unless-stopped
  stop_grace_period: 1m
  depends_on:
    neo4j: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  api:
    <<: *onefold
    command: [serve, --no-worker, --host, 0.0.0.0]
    environment:
      <<: *backend
      # Required, since a key that the service made would be printed into the container's log.
      ONEFOLD_ADMIN_KEY: ${ONEFOLD_ADMIN_KEY:?set it in .env}
    ports:
      - ${ONEFOLD_PUBLISH:-127.0.0.1:7400}:7400

  worker:
    <<: *onefold
    command: [worker]
    environment: *backend
    # The image's check calls the API, which a worker does not serve.
    healthcheck: { disable: true }

  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_memory_heap_max__size: ${ONEFOLD_NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${ONEFOLD_NEO4J_PAGECACHE:-2g}
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN 1"']
      interval: 15s
      timeout: 15s
      start_period: 2m

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  neo4j:
  redis:
