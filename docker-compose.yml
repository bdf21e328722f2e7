# Kafka, both workers and the dashboard on one machine: docker compose up --build
# Each Buzzer service has a store of its own, and shares nothing but the topics.
name: buzzer

x-buzzer: &buzzer
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 30s
  depends_on:
    kafka:
      condition: service_healthy

x-settings: &settings
  BUZZER_KAFKA: kafka:19092
  BUZZER_TRACK: ${BUZZER_TRACK:-}

x-worker-health: &worker-health
  # A worker touches this file every few seconds while it is in touch with Kafka.
  test: [CMD-SHELL, 'find "$$BUZZER_STORE" -name "*.worker" -mmin -1 | grep -q .']
  interval: 15s
  start_period: 2m

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 0
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 0@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # With no replica, an acknowledged game outlasts a power cut only if it is on disk.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 15s
      start_period: 1m

  ratings:
    <<: *buzzer
    command: [worker, ratings, --also, women]
    environment: *settings
    volumes:
      - ratings:/data
    healthcheck: *worker-health

  brackets:
    <<: *buzzer
    command: [worker, brackets, --also, women]
    environment: *settings
    volumes:
      - brackets:/data
    healthcheck: *worker-health

  web:
    <<: *buzzer
    command: [serve, --host, 0.0.0.0, --port, "8000", --also, women]
    environment:
      <<: *settings
      BUZZER_TOKEN: ${BUZZER_TOKEN:-}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - web:/data
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 2m

volumes:
  kafka:
  ratings:
  brackets:
  web:
