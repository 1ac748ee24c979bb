# PostgreSQL and two bot processes. Put DISCORD_TOKEN and a POSTGRES_PASSWORD of letters and digits
# in deploy/.env, then:
#   docker compose -f deploy/compose.postgres.yaml up -d
name: tightfive

x-bot: &bot
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    DISCORD_TOKEN: ${DISCORD_TOKEN:?}
    TIGHTFIVE_DATABASE_URL: postgresql://tightfive:${POSTGRES_PASSWORD:?}@postgres/tightfive
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tightfive
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U tightfive
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data

  # Their volumes hold only the leader's backups and the embedding model.
  first:
    <<: *bot
    command: run --shards 0-1 --shard-count 4
    volumes:
      - first:/data
  second:
    <<: *bot
    command: run --shards 2-3 --shard-count 4
    volumes:
      - second:/data

volumes:
  postgres:
  first:
  second:
