# From the repository's root: PROJECT=/path/to/project docker compose -f deploy/compose.yaml up -d
name: wago-sim

services:
  bench:
    build: ..
    image: wago-sim
    restart: unless-stopped
    environment:
      WAGO_SIM_NODE: /project/node.yaml
      WAGO_SIM_STATE: /bench/state.json
      # Left empty, a password is generated at each start and written to the log.
      WAGO_SIM_WEB_PASSWORD: ${WAGO_SIM_WEB_PASSWORD:-}
    ports:
      # Modbus has no login. BENCH_ADDRESS opens both ports to the network that the PLC is on.
      - ${BENCH_ADDRESS:-127.0.0.1}:${MODBUS_PORT:-502}:5020
      - ${BENCH_ADDRESS:-127.0.0.1}:8080:8080
    volumes:
      - ${PROJECT:-../examples/first-fat}:/project:ro
      - bench:/bench
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1g
    pids_limit: 128
    stop_grace_period: 5s
    logging:
      driver: json-file
      options: { max-size: 10m, max-file: "3" }

volumes:
  bench:
