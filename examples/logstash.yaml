# Logstash keeps its persistent queue on its volume, with no replica anywhere. A scale-down or a
# deletion stops a pod only once that queue is empty, and only then deletes its claims.
#
# Logstash has no call that stops its inputs, so the queue empties only while the outputs keep up.
# Events that arrive after the last check are flushed at shutdown, by queue.drain.
apiVersion: v1
kind: ConfigMap
metadata:
  name: logstash
data:
  logstash.yml: |
    api.http.host: 0.0.0.0
    queue.type: persisted
    queue.max_bytes: 4gb
    queue.drain: true
    path.queue: /usr/share/logstash/queue
  logstash.conf: |
    input { beats { port => 5044 } }
    output { stdout { codec => json_lines } }
---
apiVersion: steadyset.io/v1alpha1
kind: SteadySet
metadata:
  name: logstash
spec:
  replicas: 2
  serviceName: logstash
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: logstash
  template:
    metadata:
      labels:
        app: logstash
    spec:
      terminationGracePeriodSeconds: 600
      containers:
        - name: logstash
          image: logstash:8.17.0
          ports:
            - {name: beats, containerPort: 5044}
            - {name: api, containerPort: 9600}
          readinessProbe:
            httpGet: {path: /, port: api}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: queue, mountPath: /usr/share/logstash/queue}
            - {name: config, mountPath: /usr/share/logstash/config/logstash.yml, subPath: logstash.yml}
            - {name: config, mountPath: /usr/share/logstash/pipeline/logstash.conf, subPath: logstash.conf}
      volumes:
        - name: config
          configMap:
            name: logstash
  dataVolume:
    mountPath: /usr/share/logstash/data
  volumeClaimTemplates:
    - metadata:
        name: queue
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 5Gi
  persistentVolumeClaimRetentionPolicy:
    whenScaled: Delete
    whenDeleted: Retain
  services:
    - metadata:
        name: logstash-beats
      spec:
        ports:
          - {name: beats, port: 5044}
  drain:
    check:
      port: api
      path: /_node/stats/pipelines
      jsonPointer: /pipelines/main/queue/events_count
      equals: "0"
    timeout: 1h
