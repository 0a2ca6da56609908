# Restarts the replicas of a Patroni cluster first, then switches over once, and restarts the old primary.
apiVersion: steadyset.io/v1alpha1
kind: StatefulSetPolicy
metadata:
  name: patroni
spec:
  selector:
    matchLabels: {app: patroni}
  restarts:
    # Patroni 4 calls the role primary.
    lastPods:
      matchExpressions:
        - {key: role, operator: In, values: [master, primary]}
    # The usual readiness probe also passes on a replica that is far behind.
    check: {port: 8008, path: "/replica?lag=1MB"}
    handOver:
      port: 8008
      path: /switchover
      body: '{"leader": "$(POD_NAME)"}'
