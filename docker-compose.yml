# STATES=/srv/salt PILLAR=/srv/pillar docker compose up --build
services:
  saltern:
    build: .
    image: saltern
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - ${STATES:-./examples/states}:/srv/salt:ro
      - ${PILLAR:-./examples/pillar}:/srv/pillar:ro
      - cache:/var/cache/saltern
    environment:
      SALTERN_ROOT: /srv/salt
      SALTERN_PILLAR_ROOT: /srv/pillar
      # There are no tokens, so the port is published on loopback and only loopback names are answered.
      SALTERN_ALLOW_UNAUTHENTICATED: "true"
      SALTERN_ALLOWED_HOSTS: "[localhost]"
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  cache:
