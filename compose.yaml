# Untested: this file has never been run. See docs/deploying.md.
name: gleanery

x-gleanery: &gleanery
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  environment:
    DATABASE_URL: postgres://gleanery:${POSTGRES_PASSWORD:?Set it, in letters and digits}@database/gleanery
    GLEANERY_URL: ${GLEANERY_URL:?Set it to the address that people use}
    GLEANERY_PROXIES: ${GLEANERY_PROXIES:-1}
    GLEANERY_LOG: json
  # Any other settings: mail, a bucket, OpenID Connect.
  env_file:
    - path: gleanery.env
      required: false
  volumes:
    - data:/data

services:
  web:
    <<: *gleanery
    command: [gleanery, web, --host, 0.0.0.0, --processes, "2"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m

  worker:
    <<: *gleanery
    command: [gleanery, worker]
    deploy:
      replicas: 2

  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 1gb # Parallel queries need more than a container's 64 MB.
    command: [postgres, -c, max_connections=150]
    environment:
      POSTGRES_USER: gleanery
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gleanery]
      interval: 5s
      start_period: 1m
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  data:
  database:
