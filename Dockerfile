# Pin a release with --build-arg NODE_VERSION=24.
ARG NODE_VERSION=lts

FROM node:${NODE_VERSION}-slim AS build
WORKDIR /build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts/*.mjs scripts/
COPY scripts/faulty-site scripts/faulty-site
COPY examples examples
COPY tables tables
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:${NODE_VERSION}-slim
# tini collects the helpers that a git call leaves behind when it is stopped at its deadline.
# A mounted repository belongs to another user, which git refuses unless told that it is safe.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git gpg gpg-agent openssh-client \
       python3 python3-yaml tini \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory '*' \
    && install -d -m 700 -o 1000 -g 1000 /var/cache/saltern
WORKDIR /opt/saltern
COPY --from=build /build/node_modules node_modules
COPY --from=build /build/dist dist
COPY package.json ./
COPY examples examples
COPY tables tables
COPY python-worker python-worker
# The server's user cannot write the compiled files, and would otherwise compile them at each start.
RUN python3 -m compileall -q python-worker
RUN chmod 755 dist/cli/main.js && ln -s /opt/saltern/dist/cli/main.js /usr/local/bin/saltern

ENV NODE_ENV=production \
    SALTERN_HOST=0.0.0.0 \
    SALTERN_CACHE_DIR=/var/cache/saltern
# The image's user "node", by number so that Kubernetes can see that it is not root.
USER 1000:1000
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=120s \
    CMD at="127.0.0.1:${SALTERN_PORT:-8080}/readyz"; curl -fs "http://$at" || curl -fsk "https://$at" || exit 1
ENTRYPOINT ["tini", "--", "saltern"]
CMD ["serve"]
