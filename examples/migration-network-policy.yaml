# Lets the two Jobs of a move to another node reach each other, in a namespace that denies traffic by default.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: steadyset-migration
spec:
  podSelector:
    matchExpressions: [{key: steadyset.io/migration, operator: Exists}]
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions: [{key: steadyset.io/migration, operator: Exists}]
      ports: [{port: 7443}]
  egress:
    - to:
        - podSelector:
            matchExpressions: [{key: steadyset.io/migration, operator: Exists}]
      ports: [{port: 7443}]
