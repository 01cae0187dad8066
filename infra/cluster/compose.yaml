# Three NATS nodes, and two instances of every service. See docs/scaling.md.
name: dixit

x-node: &node
  image: nats:2.15
  command: [-c, /etc/nats/node.conf]
  stop_signal: SIGUSR2
  stop_grace_period: 40s
  restart: unless-stopped

x-node-environment: &node-environment
  NODE_CLIENTS: '"0.0.0.0:4222"'
  NODE_PEERS: '"0.0.0.0:6222"'
  NODE_STORE: '"/data"'
  HOST_PASSWORD: ${HOST_PASSWORD:?set it to a secret that begins with a letter}
  BOTS_PASSWORD: ${BOTS_PASSWORD:?set it to a secret that begins with a letter}
  ADMIN_PASSWORD: ${ADMIN_PASSWORD:?set it to a secret that begins with a letter}
  ROUTE_PASSWORD: ${ROUTE_PASSWORD:?set it to a secret that begins with a letter}
  ROUTE_1: '"nats://route:${ROUTE_PASSWORD}@nats-1:6222"'
  ROUTE_2: '"nats://route:${ROUTE_PASSWORD}@nats-2:6222"'
  ROUTE_3: '"nats://route:${ROUTE_PASSWORD}@nats-3:6222"'

x-service: &service
  build: {context: ../.., dockerfile: infra/cluster/Dockerfile}
  # A service that starts before any node listens says so and exits.
  restart: unless-stopped
  depends_on: [nats-1, nats-2, nats-3]
  scale: 2
  environment:
    DIXIT_NATS: "nats://dixit_host:${HOST_PASSWORD}@nats-1,nats://dixit_host:${HOST_PASSWORD}@nats-2,nats://dixit_host:${HOST_PASSWORD}@nats-3"
    DIXIT_REPLICAS: "3"
    DIXIT_LOG: json

services:
  nats-1:
    <<: *node
    environment: {<<: *node-environment, NODE_NAME: nats-1}
    volumes: ["./node.conf:/etc/nats/node.conf:ro", "nats-1:/data"]
  nats-2:
    <<: *node
    environment: {<<: *node-environment, NODE_NAME: nats-2}
    volumes: ["./node.conf:/etc/nats/node.conf:ro", "nats-2:/data"]
  nats-3:
    <<: *node
    environment: {<<: *node-environment, NODE_NAME: nats-3}
    volumes: ["./node.conf:/etc/nats/node.conf:ro", "nats-3:/data"]

  game: {<<: *service, command: [serve, game]}
  deck: {<<: *service, command: [serve, deck]}
  scoring: {<<: *service, command: [serve, scoring]}
  bots:
    <<: *service
    command: [serve, bots]
    environment:
      DIXIT_NATS: "nats://bots:${BOTS_PASSWORD}@nats-1,nats://bots:${BOTS_PASSWORD}@nats-2,nats://bots:${BOTS_PASSWORD}@nats-3"
      DIXIT_LOG: json
  tournament: {<<: *service, command: [serve, tournament]}
  club: {<<: *service, command: [serve, club]}
  operator: {<<: *service, command: [serve, operator]}
  gateway-1: &gateway
    <<: *service
    # Each has a port of its own. Podman cannot share a range out among copies.
    scale: 1
    command:
      - serve
      - gateway
      - --host=0.0.0.0
      # Links would otherwise name a container's own address.
      - --public-url=${PUBLIC_URL:-http://localhost:8000}
      # The ports are on loopback, so whatever calls comes through Docker's own network.
      - --trusted-proxy=${TRUSTED_PROXY:-172.16.0.0/12}
    ports: ["127.0.0.1:8000:8000"]
  gateway-2: {<<: *gateway, ports: ["127.0.0.1:8001:8000"]}

volumes: {nats-1: {}, nats-2: {}, nats-3: {}}
