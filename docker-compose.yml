name: samestory

x-environment: &environment
  SAMESTORY_API_KEY:
  SAMESTORY_READ_KEY:
  SAMESTORY_ALLOWED_HOSTS:
  # These win over .env, because the published port and the proxy lead here.
  SAMESTORY_HOST: 0.0.0.0
  SAMESTORY_PORT: "8000"

x-samestory: &samestory
  build:
    context: .
    target: cpu
  # Any SAMESTORY_* setting can go in .env.
  env_file:
    - path: .env
      required: false
  restart: unless-stopped
  stop_grace_period: 310s  # just past the request deadline
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  samestory:
    <<: *samestory
    environment:
      <<: *environment
    ports:
      - "127.0.0.1:${PORT:-${SAMESTORY_PORT:-8000}}:8000"
    volumes:
      - encoder:/cache
      - collections:/data

  # `docker compose --profile follow up` also polls the feeds of feeds/subscriptions.opml into `news`.
  follow:
    <<: *samestory
    profiles: [follow]
    command: [follow, "${FOLLOW_COLLECTION:-news}", /feeds/subscriptions.opml, --every, "${FOLLOW_EVERY:-15}"]
    volumes:
      - encoder:/cache
      - collections:/data
      - ./feeds:/feeds:ro  # the folder, since a mounted file stays as it was when an editor replaces it
    healthcheck:
      disable: true  # the image's check asks a server
    depends_on:
      samestory:
        condition: service_healthy  # by then it has downloaded the encoder

  # `docker compose up proxy` starts the three services of the `replicas` profile.
  replica:
    <<: *samestory
    profiles: [replicas]
    environment:
      <<: *environment
      SAMESTORY_DATABASE: postgresql://samestory@postgres/samestory
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - encoder:/cache
    deploy:
      replicas: ${REPLICAS:-2}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    profiles: [replicas]
    environment:
      POSTGRES_USER: samestory
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}  # the image refuses to start without one
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=samestory]
      interval: 5s
      retries: 20
    restart: unless-stopped

  proxy:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    profiles: [replicas]
    ports:
      - "127.0.0.1:${PROXY_PORT:-8080}:8080"
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      replica:
        condition: service_healthy
    restart: unless-stopped

volumes:
  encoder:
  collections:
  postgres:
