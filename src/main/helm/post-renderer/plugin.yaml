# For Helm 4: helm upgrade RELEASE CHART --post-renderer steadyset
apiVersion: v1
type: postrenderer/v1
name: steadyset
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: kubectl-steadyset
      args: [convert]
