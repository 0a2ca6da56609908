apiVersion: apps/v1
kind: Deployment
metadata:
  name: steadyset
  namespace: steadyset-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: steadyset
  template:
    metadata:
      labels:
        app.kubernetes.io/name: steadyset
    spec:
      serviceAccountName: steadyset
      enableServiceLinks: false
      terminationGracePeriodSeconds: 10
      nodeSelector:
        kubernetes.io/os: linux
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
      # No user or group is named: OpenShift assigns its own, and elsewhere the image's applies.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: localhost/steadyset:0.1.0
          imagePullPolicy: IfNotPresent
          args: [operator]
          env:
            - name: STEADYSET_LEASE
              value: steadyset
            - name: STEADYSET_WEBHOOK_PORT
              value: "9443"
            - name: STEADYSET_NAMESPACES
              value: ""
          ports:
            - name: http
              containerPort: 8080
            - name: webhook
              containerPort: 9443
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          # docs/figures.md has the measurements behind these.
          resources:
            requests:
              cpu: 50m
              memory: 192Mi
            limits:
              cpu: "1"
              memory: 384Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
---
apiVersion: v1
kind: Service
metadata:
  name: steadyset-metrics
  namespace: steadyset-system
spec:
  selector:
    app.kubernetes.io/name: steadyset
  ports:
    - name: metrics
      port: 8080
      targetPort: http
