# Cassandra under a wrapper that outlives it, as management processes do. When Cassandra rejects a
# setting and exits, the container stays up and unready. SteadySet names the pod from its log, keeps
# the setting from the other two, and goes back to the last template that worked.
apiVersion: steadyset.io/v1alpha1
kind: SteadySet
metadata:
  name: cassandra
spec:
  replicas: 3
  serviceName: cassandra
  selector:
    matchLabels:
      app: cassandra
  template:
    metadata:
      labels:
        app: cassandra
    spec:
      terminationGracePeriodSeconds: 300
      containers:
        - name: cassandra
          image: cassandra:5.0
          command: [bash, -c, 'trap exit TERM; docker-entrypoint.sh cassandra -f & sleep infinity & wait']
          env:
            - {name: CASSANDRA_SEEDS, value: cassandra-0.cassandra}
            - {name: CASSANDRA_NUM_TOKENS, value: "16"}
            - {name: MAX_HEAP_SIZE, value: 1G}
            - {name: HEAP_NEWSIZE, value: 256M}
          ports:
            - {name: cql, containerPort: 9042}
            - {name: gossip, containerPort: 7000}
          readinessProbe:
            tcpSocket: {port: cql}
          lifecycle:
            preStop:
              exec:
                command: [nodetool, drain]
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
  dataVolume:
    mountPath: /var/lib/cassandra
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
  services:
    # The first pod is its own seed, so its name has to resolve before it is ready.
    - metadata:
        name: cassandra
      spec:
        clusterIP: None
        publishNotReadyAddresses: true
    - metadata:
        name: cassandra-client
      spec:
        ports:
          - {name: cql, port: 9042}
  health:
    unreadyTimeout: 15m
    failureLogLines: ["Exception encountered during startup"]
    onFailure: Rollback
