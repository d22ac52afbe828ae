FROM node:26-slim AS build
WORKDIR /opt/wago-sim
COPY . .
# The native modules come prebuilt, so no install script is needed.
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
WORKDIR /opt/wago-sim
COPY --from=build /opt/wago-sim/package.json ./
COPY --from=build /opt/wago-sim/node_modules node_modules
COPY --from=build /opt/wago-sim/dist dist
COPY --from=build /opt/wago-sim/examples examples
COPY --from=build /opt/wago-sim/library library
COPY --from=build /opt/wago-sim/schemas schemas
RUN chmod +x dist/cli/bin.js && ln -s /opt/wago-sim/dist/cli/bin.js /usr/local/bin/wago-sim
RUN mkdir /bench && cp examples/first-fat/* /bench && chown -R node:node /bench

USER node
WORKDIR /bench
ENV WAGO_SIM_NODE=node.yaml WAGO_SIM_HOST=0.0.0.0 WAGO_SIM_PORT=5020
EXPOSE 5020 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["wago-sim", "health"]
CMD ["wago-sim", "serve"]
