# docker compose run --rm tightfive setup
# docker compose up -d
services:
  tightfive:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      - DISCORD_TOKEN
    volumes:
      - data:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
