"""The log and the feeds on Apache Kafka: kafka-python for commands, faust for workers."""
