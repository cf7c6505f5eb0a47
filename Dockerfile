# The full image has the compiler that better-sqlite3 needs where it has no ready-made binary.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci --no-audit --no-fund \
  && npm pack --ignore-scripts --pack-destination /tmp \
  && tar -xzf /tmp/onefold-*.tgz -C /tmp \
  && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
ENV NODE_ENV=production
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /tmp/package /app
RUN chmod +x /app/dist/src/cli/main.js \
  && ln -s /app/dist/src/cli/main.js /usr/local/bin/onefold \
  && install -d -m 700 -o node -g node /home/node/data
USER node
WORKDIR /home/node
VOLUME /home/node/data
EXPOSE 7400
HEALTHCHECK --interval=10s --start-period=60s CMD ["node", "-e", \
  "fetch('http://127.0.0.1:7400/healthz').then((reply) => process.exit(reply.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["onefold"]
CMD ["serve", "--host", "0.0.0.0"]
