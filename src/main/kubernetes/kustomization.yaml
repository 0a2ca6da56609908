apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: steadyset
resources:
  - crd.yaml
  - crd-change.yaml
  - crd-migration.yaml
  - crd-autoscaler.yaml
  - crd-policy.yaml
  - namespace.yaml
  - rbac.yaml
  - user-roles.yaml
  - deployment.yaml
  - webhook.yaml
